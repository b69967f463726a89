"""Learning from a stream, whose first rows are too few to fix a model's ranges and rules."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple, Self

import pandas as pd

from evofuzzy.estimator.base import FrontRegressor
from evofuzzy.estimator.encoding import named_as, training_set
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.columns import Rows, checked_weights, column_of


class _EarlyRows(NamedTuple):
    frame: pd.DataFrame
    targets: pd.DataFrame
    weight: pd.Series

    @classmethod
    def of(cls, frame: pd.DataFrame, targets: pd.DataFrame, sample_weight: Any) -> Self:
        """Copies, since a caller may fill one buffer again and again."""
        parts = frame, targets, pd.Series(checked_weights(sample_weight, len(frame)))
        return cls(*(part.reset_index(drop=True).copy() for part in parts))

    def plus(self, frame: pd.DataFrame, targets: pd.DataFrame, sample_weight: Any) -> Self:
        frame = pd.DataFrame({name: column_of(frame, name) for name in self.frame})
        more = self.of(frame, named_as(targets, list(self.targets)), sample_weight)
        pairs = zip(self, more, strict=True)
        return type(self)(*(pd.concat(pair, ignore_index=True) for pair in pairs))


class StreamingRegressor(FrontRegressor, ABC):
    _SETTLING_ROWS: ClassVar[int]
    _early: _EarlyRows | None = None

    def partial_fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Learn from more rows, in the order given.

        It starts afresh on all rows so far until it has enough to settle. Then it lets them go.
        """
        if self._early is not None:
            frame, style = self._later_frame(X, self._first), self._first.style
            rows = self._early.plus(frame, self._targets(y), sample_weight)
        elif not self.__sklearn_is_fitted__():
            frame, style = self._frame(X)
            rows = _EarlyRows.of(frame, self._targets(y), sample_weight)
        else:
            self._update(self._later_set(X, y, sample_weight, self._first))
            return self
        self._start(training_set(*rows, spelling=style.spelling, style=style))
        self._early = rows if (rows.weight > 0).sum() < self._SETTLING_ROWS else None
        return self

    @property
    @abstractmethod
    def _first(self) -> TrainingSet:
        """What `_start` was given, without its rows."""

    @abstractmethod
    def _start(self, data: TrainingSet) -> None: ...

    @abstractmethod
    def _update(self, data: TrainingSet) -> None: ...
