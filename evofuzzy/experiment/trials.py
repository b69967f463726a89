"""Fitting one method on training rows, and scoring its models on those and on test rows."""

import time
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from threadpoolctl import ThreadpoolController

from evofuzzy.data.dataset import Dataset
from evofuzzy.estimator.base import FrontEstimator
from evofuzzy.experiment.baselines import members, numbers_only, unit_of
from evofuzzy.experiment.methods import BASELINES, Method
from evofuzzy.experiment.scores import Score, Trial
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.measures import error
from evofuzzy.fuzzy.readability import conclusion_gap, stride_for
from evofuzzy.fuzzy.system import RuleSystem

MOST_MILESTONES = 60

_warmed_up: set[str] = set()


def try_method(
    method: Method, seed: int, train: Dataset, test: Dataset
) -> tuple[Trial, Front | None]:
    """On one thread, so that times compare and sums do not depend on the cores at hand."""
    warm_up(method)
    model, front, gap = method.build(seed), None, None
    with _thread_pools().limit(limits=1):
        if isinstance(model, FrontEstimator):
            seconds = _timed_fit(model, train.X, train.y)
            scores, front = _own_scores(model.front_, test), model.front_
            gap = _gap(model.front_.selected, train)
        else:
            model = DummyClassifier() if _has_one_class(train) else model  # some refuse that
            scores, seconds = _outside_scores(model, train, test, _unit(method, train))
    if not np.isfinite([(score.train_error, score.test_error) for score in scores]).all():
        raise ValueError("a prediction is not a finite number")
    constant = train.y.mode()[0] if train.is_classification else train.y.mean()
    constant_error = error(train.measure, test.y, [constant] * len(test))
    return Trial(tuple(scores), constant_error, seconds, _history(model), gap), front


def warm_up(method: Method) -> None:
    """Compile or load a learner's kernels on a toy table, so that no trial's time includes it."""
    if repr(method) in _warmed_up:
        return
    _warmed_up.add(repr(method))
    if isinstance(model := method.build(0), FrontEstimator):
        rows = np.random.default_rng(0).random((40, 3))
        wishes = {"max_evaluations": 200, "max_epochs": 2, "verbose": False}
        brief = {key: value for key, value in wishes.items() if key in model.get_params()}
        with suppress(ValueError):  # a bad setting is for the trial to report
            model.set_params(**brief).fit(rows[:, 1:], (4 * rows[:, 0]).round())


def _own_scores(front: Front, test: Dataset) -> list[Score]:
    errors = zip(front.known_errors["training"], front.errors(test.X, test.y).tolist(), strict=True)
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


def _unit(method: Method, train: Dataset) -> float | None:
    """A user's own estimator keeps the target as it is: its settings may be in those units."""
    is_baseline = any(method.estimator == each.estimator for each in BASELINES.values())
    return unit_of(train.y) if is_baseline and not train.is_classification else None


def _outside_scores(
    model: Any, train: Dataset, test: Dataset, unit: float | None
) -> tuple[list[Score], float]:
    encoder = numbers_only(train.X).fit(train.X)
    seen, unseen = (
        pd.DataFrame(encoder.transform(part.X), dtype=float).add_prefix("x")
        for part in (train, test)
    )
    seconds = _timed_fit(model, seen, (train.y / unit if unit else train.y).to_numpy())

    def error_on(member: Any, X: pd.DataFrame, y: pd.Series) -> float:
        predicted = np.ravel(member.predict(X))
        return error(train.measure, y, predicted * unit if unit else predicted)

    scores = [
        Score(size, rules, error_on(one, seen, train.y), error_on(one, unseen, test.y), selected)
        for one, size, rules, selected in members(model)
    ]
    return scores, seconds


def _timed_fit(model: Any, X: Any, y: Any) -> float:
    began = time.perf_counter()
    model.fit(X, y)
    return time.perf_counter() - began


def _history(model: Any) -> tuple[tuple[int, float, float], ...]:
    history = getattr(model, "history_", None)
    if not isinstance(model, FrontEstimator) or not isinstance(history, pd.DataFrame):
        return ()
    finite = history[np.isfinite(history.iloc[:, 2].astype(float))]
    if finite.empty:
        return ()
    kept = np.unique(np.geomspace(1, len(finite), MOST_MILESTONES).round().astype(int)) - 1
    return tuple(finite.iloc[kept, :3].itertuples(index=False, name=None))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
