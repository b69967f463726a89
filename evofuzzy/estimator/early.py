"""The first rows of a stream, which are too few to fix a model's ranges and rules."""

from typing import Any, NamedTuple, Self

import pandas as pd

from evofuzzy.errors import InputError
from evofuzzy.estimator.training import checked_weights
from evofuzzy.fuzzy.columns import column_of


class EarlyRows(NamedTuple):
    frame: pd.DataFrame
    targets: pd.DataFrame
    weight: pd.Series

    @classmethod
    def of(cls, frame: pd.DataFrame, targets: pd.DataFrame, sample_weight: Any) -> Self:
        weight = pd.Series(checked_weights(sample_weight, len(frame)))
        return cls(frame.reset_index(drop=True), targets.reset_index(drop=True), weight)

    def plus(self, frame: pd.DataFrame, targets: pd.DataFrame, sample_weight: Any) -> Self:
        frame = pd.DataFrame({name: column_of(frame, name) for name in self.frame})
        more = self.of(frame, named_as(targets, list(self.targets)), sample_weight)
        return type(self)(
            *(pd.concat(pair, ignore_index=True) for pair in zip(self, more, strict=True))
        )


def named_as(targets: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Targets match by name if they have these names, and else by position."""
    if targets.shape[1] != len(names):
        raise InputError(f"the model has {len(names)} outputs, and y has {targets.shape[1]}")
    return targets[names] if set(targets) == set(names) else targets.set_axis(names, axis=1)
