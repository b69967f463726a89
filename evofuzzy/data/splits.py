"""Ways to cut rows into training and test parts."""

import warnings

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    StratifiedGroupKFold,
    StratifiedKFold,
    TimeSeriesSplit,
)

from evofuzzy.data.copies import copy_numbers
from evofuzzy.data.times import read_times
from evofuzzy.errors import InputError

N_FOLDS = 5

Folds = list[tuple[NDArray[np.intp], NDArray[np.intp]]]


def fold_rows(
    kind: str, y: pd.Series, by: pd.Series | None, time_format: str | None = None
) -> Folds:
    if by is not None and by.isna().any():
        raise InputError(f"column {by.name!r} has empty cells, so rows cannot be split by it")
    if kind == "shuffle" and by is None:
        _require(len(y), N_FOLDS, "rows")
        return _shuffled(len(y), N_FOLDS, _class_codes(y))
    if kind == "group" and by is not None:
        _require(by.nunique(), N_FOLDS, "groups")
        return _grouped(pd.factorize(by)[0], _class_codes(y))
    if kind == "time":
        return _past_and_future(np.arange(len(y)) if by is None else _moments(by, time_format))
    raise InputError("the split must be shuffle, time, time:COLUMN or group:COLUMN")


def with_copies_together(folds: Folds, X: pd.DataFrame, y: pd.Series) -> Folds:
    """The same folds, unless rows repeat. Then the different rows are shuffled instead."""
    hashes = pd.util.hash_pandas_object(pd.concat([X, y], axis=1), index=False)
    groups = copy_numbers(hashes, (cells for _, cells in X.items()))
    firsts = np.unique(groups, return_index=True)[1]
    if len(firsts) == len(y):
        return folds
    _require(len(firsts), len(folds), "different rows")
    return _of_groups(_shuffled(len(firsts), len(folds), _class_codes(y.iloc[firsts])), groups)


def validation_folds(X: pd.DataFrame, y: ArrayLike, n_folds: int) -> Folds:
    """Shuffled folds in which rows with the same inputs stay on one side."""
    groups = pd.factorize(pd.util.hash_pandas_object(X, index=False))[0]
    _require(groups.max() + 1, n_folds, "different rows")
    if (classes := _class_codes(pd.Series(y))) is None:
        return list(GroupKFold(n_folds, shuffle=True, random_state=0).split(X, groups=groups))
    rarity = np.bincount(classes).argsort(kind="stable").argsort()[classes]
    rarest = pd.Series(rarity).groupby(groups).min().to_numpy()
    return _of_groups(_shuffled(len(rarest), n_folds, rarest), groups)


def _of_groups(folds: Folds, groups: NDArray[np.intp]) -> Folds:
    """From folds of groups to folds of their rows."""
    masks = (np.isin(groups, held) for _, held in folds)
    return [(np.flatnonzero(~held), np.flatnonzero(held)) for held in masks]


def _class_codes(y: pd.Series) -> NDArray[np.intp] | None:
    return None if y.dtype.kind in "fiu" else np.asarray(pd.factorize(y)[0])


def _shuffled(count: int, n_folds: int, classes: NDArray[np.intp] | None) -> Folds:
    """Each fold has its share of each class, if any class has a row for each fold."""
    is_stratified = classes is not None and np.bincount(classes).max() >= n_folds
    splitter = (StratifiedKFold if is_stratified else KFold)(n_folds, shuffle=True, random_state=0)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a rare class
        return list(splitter.split(np.arange(count), classes))


def _grouped(groups: NDArray[np.intp], classes: NDArray[np.intp] | None) -> Folds:
    if classes is not None and np.bincount(classes).max() >= N_FOLDS:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            folds = list(StratifiedGroupKFold(N_FOLDS).split(groups, classes, groups))
        if all(len(test) for _, test in folds):  # with few groups, it may leave one empty
            return folds
    return list(GroupKFold(N_FOLDS).split(groups, groups=groups))


def _past_and_future(moments: NDArray[np.intp]) -> Folds:
    """Each fold trains on all before its test period. Rows of one moment stay together."""
    distinct, rank = np.unique(moments, return_inverse=True)
    _require(len(distinct), N_FOLDS + 1, "points in time")
    return [
        (np.flatnonzero(rank < future[0]), np.flatnonzero(np.isin(rank, future)))
        for _, future in TimeSeriesSplit(N_FOLDS).split(distinct)
    ]


def _moments(column: pd.Series, time_format: str | None) -> NDArray[np.intp]:
    is_number = column.dtype.kind in "fiu" and time_format is None
    moments = column if is_number else read_times(column, time_format).utc
    return np.asarray(pd.factorize(moments, sort=True)[0])


def _require(count: int, least: int, what: str) -> None:
    if count < least:
        raise InputError(f"{count} {what} are too few to split: it takes {least}")
