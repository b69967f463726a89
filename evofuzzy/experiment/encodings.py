"""A table in the form in which each of other people's learners does best."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, TargetEncoder

from evofuzzy.data.dataset import Dataset
from evofuzzy.data.splits import N_FOLDS
from evofuzzy.levels import FEW_LEVELS

MOST_LEVEL_COLUMNS = 100


class Encoded(NamedTuple):
    """From the training rows alone."""

    to_fit: Any
    encode: Callable[[pd.DataFrame], Any]
    """For rows to predict."""


def as_numbers(train: Dataset) -> Encoded:
    """Filled and standardised numbers, and a 0/1 column for every level."""
    return _numbers(train.X, sparse_below=0.0, mark_missing=False)


def for_lines(train: Dataset) -> Encoded:
    """The same, with a 0/1 column for missing numbers, and sparse if there are many levels."""
    return _numbers(train.X, sparse_below=0.1)


def for_trees(train: Dataset) -> Encoded:
    """A 0/1 column parts one level from the rest, so many levels get their target's mean too.

    A row that is fitted gets the means of the other folds, or it would see its own target.
    """
    numbers = _numbers(train.X, sparse_below=0.0, most_levels=MOST_LEVEL_COLUMNS)
    nominal = [name for name in _nominal(train.X) if train.X[name].nunique() > FEW_LEVELS]
    if not nominal:
        return numbers
    targets = pd.get_dummies(train.y) if train.is_classification else train.y.to_frame()
    levels, targets = train.X[nominal], targets.to_numpy(float)
    targets = StandardScaler().fit_transform(targets)

    def means_from(rows: Any) -> Callable[[pd.DataFrame], Any]:
        encoders = [
            TargetEncoder(target_type="continuous").fit(levels.iloc[rows], target[rows])
            for target in targets.T
        ]
        return lambda X: np.hstack([encoder.transform(X[nominal]) for encoder in encoders])

    crossed = np.empty((len(train), len(nominal) * targets.shape[1]))
    for kept, held in KFold(N_FOLDS, shuffle=True, random_state=0).split(levels):
        crossed[held] = means_from(kept)(levels.iloc[held])
    means = means_from(slice(None))
    return Encoded(
        _frame(np.hstack([numbers.to_fit, crossed])),
        lambda X: _frame(np.hstack([numbers.encode(X), means(X)])),
    )


def with_levels(train: Dataset) -> Encoded:
    """For a learner that takes levels and missing cells itself."""
    types = dict.fromkeys(train.X, "float64") | dict.fromkeys(_nominal(train.X), "category")
    return Encoded(train.X.astype(types), lambda X: X.astype(types))


def unit_of(y: pd.Series) -> float:
    """About the target's spread. Boosting and Cubist stop or round too soon on tiny numbers.

    Dividing by a power of two changes nothing for a learner that has no such limits.
    """
    return float(np.ldexp(1.0, np.frexp(y.std(ddof=0))[1])) if y.min() < y.max() else 1.0


def _nominal(X: pd.DataFrame) -> list[str]:
    return list(X.select_dtypes(exclude=["number", "bool"]))


def _numbers(
    X: pd.DataFrame,
    sparse_below: float,
    most_levels: int | None = None,
    *,
    mark_missing: bool = True,
) -> Encoded:
    scale = make_pipeline(
        SimpleImputer(strategy="median", add_indicator=mark_missing, keep_empty_features=True),
        StandardScaler(),
    )
    encoder = ColumnTransformer(
        [("numeric", scale, X.columns.difference(_nominal(X), sort=False))],
        remainder=OneHotEncoder(handle_unknown="ignore", max_categories=most_levels),
        sparse_threshold=sparse_below,
    )
    return Encoded(_frame(encoder.fit_transform(X)), lambda rows: _frame(encoder.transform(rows)))


def _frame(values: Any) -> Any:
    return values if sparse.issparse(values) else pd.DataFrame(values, dtype=float).add_prefix("x")
