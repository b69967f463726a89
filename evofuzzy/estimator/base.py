"""The scikit-learn contract, for any learner whose result is a front."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_array, check_is_fitted

from evofuzzy.errors import InputError
from evofuzzy.estimator.encoding import named_as, targets_of, training_set
from evofuzzy.estimator.training import Style, TrainingSet
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.assessment import COVERAGE
from evofuzzy.fuzzy.columns import Rows, as_frame, has_names, in_pandas
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Variable
from evofuzzy.levels import Spelling, matching


class FrontEstimator(BaseEstimator):  # type: ignore[misc]
    front_: Front
    """The models that `fit` found, simplest first."""
    _had_names = False

    @property
    def system_(self) -> RuleSystem:
        """The selected member of `front_`, which `predict` uses."""
        check_is_fitted(self)
        return self.front_.selected

    @property
    def n_features_in_(self) -> int:
        # From the model itself, so that a failed fit cannot leave the two at odds.
        return len(self.system_.inputs)

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        if self._is_unnamed(inputs := self.system_.inputs):
            raise AttributeError("the training columns had no names")
        return np.array([variable.name for variable in inputs], dtype=object)

    def select(self, index: int | None = None, *, max_complexity: int | None = None) -> Self:
        """Predict with another member of the front, chosen as in `Front.select`."""
        check_is_fitted(self)
        self.front_ = self.front_.select(index, max_complexity=max_complexity)
        return self

    def predict(self, X: Rows) -> NDArray[Any]:
        """The selected model's value or class for each row. Columns are matched by name."""
        system = self.system_
        return system.predict(self._later_rows(X, system.inputs))

    def _adopt(self, front: Front, data: TrainingSet) -> None:
        """Only here does a fit change the model, so one that fails leaves it as it was."""
        self._had_names, spelling = data.style
        self.front_ = front.with_spelling(spelling)

    def _later_rows(self, X: Rows, inputs: Sequence[Variable]) -> Rows:
        """Rows after the first fit. Where that had no names, names that match none are ignored."""
        if not isinstance(X := in_pandas(X), pd.DataFrame):
            X = _as_array(X)
            if X.shape[1] != len(inputs):
                raise InputError(
                    f"X has {X.shape[1]} features, but {type(self).__name__} is expecting "
                    f"{len(inputs)} features as input"
                )
        elif has_names(X) and self._is_unnamed(inputs) and not matching(map(str, X), ["x0"]):
            X = X.to_numpy()
        return X

    def _is_unnamed(self, inputs: Sequence[Variable]) -> bool:
        """A user's own columns may be called x0, x1, ... too."""
        return inputs[0].name == "x0" and not self._had_names

    def __str__(self) -> str:
        return f"{self!r}\n{self.front_!r}" if self.__sklearn_is_fitted__() else repr(self)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "front_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _frame(self, X: Rows) -> tuple[pd.DataFrame, Style]:
        """The training inputs with text for column names: `x0`, `x1`, ... if they had none."""
        X = in_pandas(X)
        frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(_as_array(X), copy=False)
        style = Style(has_names(frame), Spelling.of(frame))
        names = [str(label) if style.has_names else f"x{label}" for label in frame.columns]
        return frame.set_axis(names, axis=1), style


class FrontRegressor(RegressorMixin, FrontEstimator):  # type: ignore[misc]
    def predict_interval(self, X: Rows, coverage: float = COVERAGE) -> Array:
        """A lower and an upper bound for each row, if the learner holds rows out."""
        system = self.system_
        return system.predict_interval(self._later_rows(X, system.inputs), coverage)

    def _training_set(self, X: Rows, y: Any, sample_weight: Any) -> TrainingSet:
        frame, style = self._frame(X)
        return training_set(frame, self._targets(y), sample_weight, style=style)

    def _targets(self, y: Any) -> pd.DataFrame:
        return targets_of(y, several=self.__sklearn_tags__().target_tags.multi_output)

    def _later_frame(self, X: Rows, first: TrainingSet) -> pd.DataFrame:
        return as_frame(self._later_rows(X, first.inputs), first.inputs)

    def _later_set(self, X: Rows, y: Any, sample_weight: Any, first: TrainingSet) -> TrainingSet:
        """More rows, encoded as the first were."""
        frame = self._later_frame(X, first)
        targets = targets_of(y, several=len(first.outputs) > 1)
        targets = named_as(targets, [output.name for output in first.outputs])
        style = first.style
        return training_set(
            frame, targets, sample_weight, first.inputs, spelling=style.spelling, style=style
        )


def _as_array(X: Rows) -> NDArray[Any]:
    if type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size:
        return X  # scikit-learn's check takes ten times as long as predicting a row
    # As objects, the numbers in a list of mixed rows stay numbers.
    kind = object if isinstance(X, list | tuple) else None
    checked: NDArray[Any] = check_array(X, dtype=kind, ensure_all_finite=False)
    return checked
