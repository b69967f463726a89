"""The first rows of a stream, which are too few to fix a model's ranges and rules."""

from typing import Any, NamedTuple, Self

import pandas as pd

from evofuzzy.estimator.encoding import checked_weights, named_as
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
