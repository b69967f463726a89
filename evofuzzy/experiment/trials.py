"""Fitting one method on training rows, and scoring its models on those and on test rows."""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from threadpoolctl import ThreadpoolController

from evofuzzy.data.dataset import Dataset
from evofuzzy.errors import InputError
from evofuzzy.estimator.base import FrontEstimator
from evofuzzy.experiment import encodings
from evofuzzy.experiment.baselines import members
from evofuzzy.experiment.methods import BASELINES, Method
from evofuzzy.experiment.scores import Score, Trial
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.measures import error
from evofuzzy.fuzzy.readability import conclusion_gap, stride_for
from evofuzzy.fuzzy.system import RuleSystem

MOST_MILESTONES = 60
_TOY_ROWS = 40
_ENCODINGS = {"linear": encodings.for_lines, "ebm": encodings.with_levels}
"""The other baselines are made of trees."""

_warmed_up: set[str] = set()
_gives_fronts: dict[str, bool] = {}


def try_method(
    method: Method, seed: int, train: Dataset, test: Dataset
) -> tuple[Trial, Front | None]:
    """On one thread, so that times compare and sums do not depend on the cores at hand."""
    with method.code.importable():
        warm_up(method)
        with _thread_pools().limit(limits=1):
            trial, front = _trial(method, seed, train, test)
    if not np.isfinite([(score.train_error, score.test_error) for score in trial.scores]).all():
        raise ValueError("a prediction is not a finite number")
    return trial, front


def warm_up(method: Method) -> None:
    """Compile or load a learner's kernels on a toy table, so that no trial's time includes it."""
    if repr(method) in _warmed_up:
        return
    _warmed_up.add(repr(method))
    if isinstance(model := method.build(0), FrontEstimator):
        rows = np.random.default_rng(0).random((_TOY_ROWS, 3))
        _rehearse(model, rows[:, 1:], (4 * rows[:, 0]).round())


def _trial(method: Method, seed: int, train: Dataset, test: Dataset) -> tuple[Trial, Front | None]:
    """A learner of rules gets the table as it is, and any other gets numbers."""
    if train.is_classification:
        shares = train.y.value_counts(normalize=True)
        constant_error = error("log_loss", test.y, shares, list(shares.index))
    else:
        constant_error = error("half_mse", test.y, [train.y.mean()] * len(test))
    if not _is_known_to_give_fronts(method, train):
        # Some refuse a single class.
        model = DummyClassifier() if _has_one_class(train) else method.build(seed)
        scores, seconds = _outside_scores(model, train, test, _baseline_name(method))
        if not hasattr(model, "front_"):
            return Trial(tuple(scores), constant_error, seconds), None
        _gives_fronts[repr(method)] = True  # its rehearsal failed on so few rows
    model = method.build(seed)
    seconds = _timed_fit(model, train.X, train.y)
    if not isinstance(front := model.front_, Front):
        raise InputError(f"front_ must be an evofuzzy.Front, not a {type(front).__name__}")
    # Another estimator's stored errors may be of other rows, or by another measure.
    known = front.known_errors.get("training") if isinstance(model, FrontEstimator) else None
    scores = _front_scores(front, known or front.errors(train.X, train.y).tolist(), test)
    gap = _gap(front.selected, train)
    return Trial(tuple(scores), constant_error, seconds, _history(model), gap), front


def _is_known_to_give_fronts(method: Method, train: Dataset) -> bool:
    """Only a fit shows whether a user's estimator has a `front_`. It loads its kernels too."""
    if isinstance(model := method.build(0), FrontEstimator):
        return True
    if _baseline_name(method) or method.estimator.startswith("sklearn."):
        return False
    if repr(method) not in _gives_fronts:
        few = train.take(np.arange(0, len(train), max(1, len(train) // _TOY_ROWS)))
        if _rehearse(model, few.X, few.y):
            _gives_fronts[repr(method)] = hasattr(model, "front_")
    return _gives_fronts.get(repr(method), False)


def _rehearse(model: Any, X: Any, y: Any) -> bool:
    """Whether a brief fit succeeds. If it does not, that is for the trial to report."""
    wishes = {"max_evaluations": 200, "max_epochs": 2, "verbose": False}
    brief = {key: value for key, value in wishes.items() if key in model.get_params()}
    with suppress(Exception):
        model.set_params(**brief).fit(X, y)
        return True
    return False


def _front_scores(front: Front, train_errors: Sequence[float], test: Dataset) -> list[Score]:
    errors = zip(train_errors, front.errors(test.X, test.y).tolist(), strict=True)
    return [
        Score(system.complexity, system.n_rules, *both, index == front.selected_index)
        for index, (system, both) in enumerate(zip(front, errors, strict=True))
    ]


def _gap(system: RuleSystem, train: Dataset) -> float | None:
    stride = stride_for(system, len(train))
    gap = conclusion_gap(system, train.X.iloc[::stride], train.y.iloc[::stride])
    return gap if np.isfinite(gap) else None


def _has_one_class(train: Dataset) -> bool:
    return train.is_classification and train.y.nunique() == 1


def _baseline_name(method: Method) -> str | None:
    paths = {name: (each.estimator, each.classifier) for name, each in BASELINES.items()}
    return next((name for name in paths if method.estimator in paths[name]), None)


def _outside_scores(
    model: Any, train: Dataset, test: Dataset, baseline: str | None
) -> tuple[list[Score], float]:
    encoding = _ENCODINGS.get(baseline, encodings.for_trees) if baseline else encodings.as_numbers
    # A user's own estimator keeps the target as it is: its settings may be in those units.
    unit = encodings.unit_of(train.y) if baseline and not train.is_classification else None
    to_fit, encode = encoding(train)
    seconds = _timed_fit(model, to_fit, (train.y / unit if unit else train.y).to_numpy())
    if hasattr(model, "front_"):
        return [], seconds
    seen, unseen = encode(train.X), encode(test.X)

    def error_on(member: Any, X: pd.DataFrame, y: pd.Series) -> float:
        if train.is_classification:
            return error("log_loss", y, _probabilities(member, X), list(member.classes_))
        predicted = np.ravel(member.predict(X))
        return error(train.measure, y, predicted * unit if unit else predicted)

    scores = [
        Score(size, rules, error_on(one, seen, train.y), error_on(one, unseen, test.y), selected)
        for one, size, rules, selected in members(model)
    ]
    return scores, seconds


def _probabilities(model: Any, X: pd.DataFrame) -> Any:
    """A classifier that gives none is sure of each answer."""
    if hasattr(model, "predict_proba"):
        return model.predict_proba(X)
    return (np.ravel(model.predict(X))[:, None] == model.classes_).astype(float)


def _timed_fit(model: Any, X: Any, y: Any) -> float:
    began = time.perf_counter()
    model.fit(X, y)
    return time.perf_counter() - began


def _history(model: Any) -> tuple[tuple[int, float, float], ...]:
    history = pd.DataFrame(getattr(model, "history_", None))
    if history.empty:
        return ()
    if history.shape[1] < 3:
        raise InputError("history_ needs three columns: evaluations, seconds and training error")
    rows = history.iloc[:, :3].to_numpy(float)
    # The curves have logarithmic axes.
    rows = rows[np.isfinite(rows).all(axis=1) & (rows[:, 0] >= 1) & (rows[:, 1] > 0)]
    if not len(rows):
        return ()
    lowest = np.minimum.accumulate(rows[:, 2])
    kept = np.unique(np.geomspace(1, len(rows), MOST_MILESTONES).round().astype(int)) - 1
    return tuple((int(rows[at, 0]), float(rows[at, 1]), float(lowest[at])) for at in kept)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
