"""Fitting one method on training rows, and scoring its models on those and on test rows."""

import time
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import ThreadpoolController

from evofuzzy.data.dataset import Dataset
from evofuzzy.errors import InputError, WildTargetWarning
from evofuzzy.estimator.base import FrontEstimator
from evofuzzy.estimator.classifier import class_factors
from evofuzzy.experiment import encodings
from evofuzzy.experiment.baselines import assessed, members
from evofuzzy.experiment.methods import BASELINES, Method
from evofuzzy.experiment.scores import Score, Trial
from evofuzzy.fuzzy.assessment import Assessment
from evofuzzy.fuzzy.columns import checked_weights
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.readability import conclusion_gap, stride_for
from evofuzzy.fuzzy.system import RuleSystem

MOST_MILESTONES = 60
_TOY_ROWS = 40
_ENCODINGS = {"linear": encodings.for_lines, "ebm": encodings.with_levels}
"""The other baselines are made of trees."""

_warmed_up: set[str] = set()
_gives_fronts: dict[str, bool] = {}


def try_method(
    method: Method, seed: int, train: Dataset, test: Dataset, *, is_warm: bool = False
) -> tuple[Trial, Front | None]:
    """On one thread, so that times compare and sums do not depend on the cores at hand."""
    with method.code.importable():
        if not is_warm:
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
        if method.takes_knowledge:  # it would name columns that the toy lacks
            model.set_params(monotonic_cst=None, vocabulary=None, rules=None)
        _rehearse(model, rows[:, 1:], (4 * rows[:, 0]).round())


def _trial(method: Method, seed: int, train: Dataset, test: Dataset) -> tuple[Trial, Front | None]:
    """A learner of rules gets the table as it is, and any other gets numbers."""
    constant_error = _constant_error(train, test)
    if not _is_known_to_give_fronts(method, train):
        # Some refuse a single class.
        model = DummyClassifier() if _has_one_class(train) else method.build(seed)
        scores, seconds = _outside_scores(model, train, test, _baseline_name(method))
        if not hasattr(model, "front_"):
            return Trial(tuple(scores), constant_error, seconds), None
        _gives_fronts[repr(method)] = True  # its rehearsal failed on so few rows
    model = method.build(seed)
    with warnings.catch_warnings():
        if isinstance(model, FrontEstimator):  # the trial tells of it, also when it is stored
            warnings.simplefilter("ignore", WildTargetWarning)
        seconds = _timed_fit(model, train.X, train.y, train.weight)
    if not isinstance(front := model.front_, Front):
        raise InputError(f"front_ must be an evofuzzy.Front, not a {type(front).__name__}")
    scores = _front_scores(front, train, test)
    gap, n_wild = _gap(front.selected, train), len(getattr(model, "wild_rows_", ()))
    return Trial(tuple(scores), constant_error, seconds, _history(model), gap, n_wild), front


def _constant_error(train: Dataset, test: Dataset) -> float:
    """That of the training rows' mean, or of their shares of the classes."""
    targets = pd.get_dummies(train.y) if train.is_classification else train.y.to_frame()
    answers = np.tile(np.average(targets, axis=0, weights=train.weight), (len(test), 1))
    labels = list(targets) if train.is_classification else []
    return Assessment.of(test.y, answers, labels, test.weight).error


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


def _front_scores(front: Front, train: Dataset, test: Dataset) -> list[Score]:
    """A front's stored errors may be of other rows, weights or measures, so they are not used."""
    rows = front.encode(test.X)
    unseen = (system.assess_encoded(rows, test.y, test.weight) for system in front)
    pairs = zip(front.assess(train.X, train.y, train.weight), unseen, strict=True)
    return [
        replace(
            _score(system.complexity, system.n_rules, place == front.selected_index, *both),
            inputs_used=len(system.used_inputs),
            objectives={each.name: each.values[place] for each in front.objectives},
        )
        for place, (system, both) in enumerate(zip(front, pairs, strict=True))
    ]


def _score(
    complexity: int | None,
    rules: int | None,
    selected: bool,
    seen: Assessment,
    unseen: Assessment,
) -> Score:
    defined = {name: value for name, value in unseen.figures.items() if np.isfinite(value)}
    return Score(complexity, rules, seen.error, unseen.error, selected, defined)


def _gap(system: RuleSystem, train: Dataset) -> float | None:
    some = train.take(np.arange(0, len(train), stride_for(system, len(train))))
    gap = conclusion_gap(system, some.X, some.y, some.weight)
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
    unit = encodings.unit_of(train.y) if baseline and not train.is_classification else 1.0
    to_fit, encode = encoding(train)
    # A penalty is set against the sum of the weights, so that sum is the number of rows.
    weight = None if train.weight is None else (train.weight / train.weight.mean()).to_numpy()
    if baseline and isinstance(wish := getattr(model, "class_weight", None), Mapping):
        model.set_params(class_weight=None)
        weight = _with_classes_weighted(weight, wish, train.y)
    seconds = _timed_fit(
        model, to_fit, (train.y if unit == 1 else train.y / unit).to_numpy(), weight
    )
    if hasattr(model, "front_"):
        return [], seconds
    parts = [(encode(rows.X), rows.y, rows.weight) for rows in (train, test)]
    scores = [
        _score(size, rules, selected, *(assessed(one, *part, unit) for part in parts))
        for one, size, rules, selected in members(model)
    ]
    return scores, seconds


def _with_classes_weighted(weight: Any, wish: Mapping[Any, float], y: pd.Series) -> Any:
    """A file spells every class as text, and boosting knows its classes only by number."""
    own, labels = checked_weights(weight, len(y)), y.astype("category").cat
    places = labels.codes.to_numpy()
    return own * class_factors(wish, labels.categories.to_numpy(), places, own)[places]


def _timed_fit(model: Any, X: Any, y: Any, weight: Any) -> float:
    """On copies: a fit may change its rows, which the scores and other methods' cells need too."""
    weighting = {} if weight is None else {_weight_keyword(model): weight.copy()}
    X, y = X.copy(), y.copy()
    began = time.perf_counter()
    model.fit(X, y, **weighting)
    return time.perf_counter() - began


def _weight_keyword(model: Any) -> str:
    if isinstance(model, Pipeline):
        return f"{model.steps[-1][0]}__{_weight_keyword(model[-1])}"
    if not has_fit_parameter(model, "sample_weight"):
        raise InputError(f"the rows have weights, and {type(model).__name__} takes none")
    return "sample_weight"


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
