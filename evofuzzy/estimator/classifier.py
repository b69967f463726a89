"""What the estimators of classes share."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import type_of_target

from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.estimator.base import FrontEstimator
from evofuzzy.estimator.encoding import targets_of, training_set
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.columns import Rows, checked_weights, numbers
from evofuzzy.fuzzy.measures import class_places
from evofuzzy.levels import MAX_LEVELS, level_name

ClassWeight = Mapping[Any, float] | str | None


class FrontClassifier(ClassifierMixin, FrontEstimator):  # type: ignore[misc]
    class_weight: ClassWeight

    @property
    def classes_(self) -> NDArray[Any]:
        return self.system_.classes_

    def predict_proba(self, X: Rows) -> Array:
        """A column for each of `classes_`."""
        system = self.system_
        return system.predict_proba(self._later_rows(X, system.inputs))

    def _training_set(self, X: Rows, y: Any, sample_weight: Any) -> TrainingSet:
        """A row's weight is its own times that of its class."""
        (frame, style), targets = self._frame(X), targets_of(y)
        classes = _classes(labels := targets.iloc[:, 0])
        if self.class_weight is None:
            return training_set(frame, targets, sample_weight, classes=classes, style=style)
        own = checked_weights(sample_weight, len(labels))
        places = class_places(labels, list(classes))
        factors = class_factors(self.class_weight, classes, places, own)
        data = training_set(frame, targets, own * factors[places], classes=classes, style=style)
        return replace(data, class_weights=tuple(factors.tolist()))


def class_factors(
    wish: ClassWeight, classes: NDArray[Any], places: Indices, weight: Array
) -> Array:
    """For each class. `places` is each row's class, and `weight` is its own."""
    if isinstance(wish, str) and wish == "balanced":
        totals = np.bincount(places, weight, len(classes))
        return np.asarray(totals[totals > 0].mean() / np.where(totals > 0, totals, np.inf))
    if not isinstance(wish, Mapping):
        raise InputError(f'class_weight must be None, "balanced" or a dict, not {wish!r}')
    factors = np.ones(len(classes))
    for label, factor in wish.items():
        (place,) = class_places([label], list(classes))
        if place < 0:
            known = ", ".join(map(level_name, classes))
            raise InputError(f"class_weight names {label!r}; the classes are: {known}")
        factors[place] = settings.number(f"class_weight of {label!r}", factor, 0, 1e12)
    return factors


def _classes(labels: pd.Series) -> NDArray[Any]:
    """A categorical target, as from a file's header, may name classes that no row has."""
    if isinstance(labels.dtype, pd.CategoricalDtype):
        labels = labels.cat.categories.to_series()
    labels = labels.infer_objects()
    values = numbers(labels) if labels.dtype.kind == "f" else np.asarray(labels)
    if (kind := type_of_target(values, input_name="y")) not in ("binary", "multiclass"):
        raise InputError(f"Unknown label type: the target is {kind}, and this method needs classes")
    if len(classes := np.unique(values)) > MAX_LEVELS:
        raise InputError(
            f"the target has {len(classes):,} classes, and the limit is {MAX_LEVELS:,}"
        )
    return classes
