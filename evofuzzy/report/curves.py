"""The curves that compare an experiment's methods on one set. Pages and figures both draw them."""

from collections.abc import Sequence
from typing import NamedTuple

import moocore
import numpy as np

from evofuzzy.experiment.results import Results
from evofuzzy.experiment.scores import Trial
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.measures import MEASURES

FAR_COMPLEXITY = 200
"""Beyond it, a model would squeeze all readable ones into the axis's corner."""


class MethodCurves(NamedTuple):
    """The first row of each array is the x of the others."""

    name: str
    place: int
    """Among all of the experiment's methods."""
    mean_front: Array
    """Training and test error: within each complexity, each run's model of lowest training error,
    averaged over runs."""
    attained: Array | None
    """The test fronts that a quarter, half and three quarters of the runs attain."""
    progress: dict[str, Array]
    """By evaluations and by seconds, the lowest training error so far: the median over runs."""
    objective: str = "complexity"
    """The x of `mean_front`."""

    @property
    def is_level(self) -> bool:
        """A black box, or a model too large for the axis, is a level to compare with."""
        return self.objective == "complexity" and not self.mean_front[0, 0] <= FAR_COMPLEXITY

    @property
    def label(self) -> str:
        complexity = self.mean_front[0, 0]
        size = "black box" if np.isnan(complexity) else f"complexity {complexity:,.0f}"
        return f"{self.name} ({size})" if self.is_level else self.name


class SetCurves(NamedTuple):
    dataset: str
    measure: str
    methods: list[MethodCurves]


def curves_of(results: Results, dataset: str) -> SetCurves:
    """Of the methods whose every run succeeded."""
    trials = _complete_trials(results, dataset)
    fronts = {name: list(map(_front, own)) for name, own in trials.items()}
    sizes = {name: np.concatenate(own)[:, 0].max() for name, own in fronts.items()}
    near = {name: size for name, size in sizes.items() if size <= FAR_COMPLEXITY}
    right = max(near.values(), default=0) * 1.05 + 1
    methods = [
        MethodCurves(
            name,
            results.methods.index(name),
            _mean_front(own),
            _attained(own, right) if name in near else None,
            _progress(trials[name]),
        )
        for name, own in fronts.items()
    ]
    return SetCurves(dataset, MEASURES[results.measures[dataset]], methods)


def trade_off_curves(results: Results, dataset: str) -> dict[str, SetCurves]:
    """Mean fronts along each objective but complexity, of the methods that have it."""
    names = dict.fromkeys(name for each in results.trade_offs for name in each)
    curves = {name: _curves_by(name, results, dataset) for name in names if name != "complexity"}
    return {name: each for name, each in curves.items() if each.methods}


def _curves_by(objective: str, results: Results, dataset: str) -> SetCurves:
    methods = []
    for name, trials in _complete_trials(results, dataset).items():
        fronts = [_front(trial, objective) for trial in trials]
        if fronts := [front[~np.isnan(front[:, 0])] for front in fronts if front[0, 0] < np.inf]:
            place = results.methods.index(name)
            methods.append(MethodCurves(name, place, _mean_front(fronts), None, {}, objective))
    return SetCurves(dataset, MEASURES[results.measures[dataset]], methods)


def _complete_trials(results: Results, dataset: str) -> dict[str, list[Trial]]:
    trials: dict[str, list[Trial]] = {}
    failed = set()
    for result in results.results:
        if result.cell.dataset == dataset:
            if result.trial:
                trials.setdefault(result.cell.method, []).append(result.trial)
            else:
                failed.add(result.cell.method)
    return {name: own for name, own in trials.items() if name not in failed}


def _front(trial: Trial, objective: str = "complexity") -> Array:
    """A row for each model, cheapest first: the objective, training error and test error."""
    rows = [(score.cost(objective), score.train_error, score.test_error) for score in trial.scores]
    models = np.array(rows, float)
    return np.asarray(models[np.lexsort((models[:, 1], models[:, 0]))])


def _mean_front(fronts: Sequence[Array]) -> Array:
    if max(map(len, fronts)) == 1:
        return np.asarray(np.mean(fronts, axis=0).T)
    x = np.unique(np.concatenate(fronts)[:, 0])
    x = x[x >= max(front[0, 0] for front in fronts)]
    best = [front[front[:, 1] == np.minimum.accumulate(front[:, 1])] for front in fronts]
    means = (np.mean([_steps(each[:, [0, part]], x) for each in best], axis=0) for part in (1, 2))
    return np.array([x, *means])


def _attained(fronts: Sequence[Array], right: float) -> Array:
    levels = [25, 50, 75]
    runs = np.repeat(np.arange(len(fronts)) + 1, list(map(len, fronts)))
    surfaces = moocore.eaf(np.concatenate(fronts)[:, [0, 2]], sets=runs, percentiles=levels)
    x = np.unique([*surfaces[:, 0], right])
    return np.array([x, *(_steps(surfaces[surfaces[:, 2] == level], x) for level in levels)])


def _progress(trials: Sequence[Trial]) -> dict[str, Array]:
    if not all(trial.history for trial in trials):
        return {}
    histories, curves = [np.array(trial.history, float) for trial in trials], {}
    for column, cost in enumerate(("Evaluations", "Seconds")):
        first, last = (max(history[end, column] for history in histories) for end in (0, -1))
        x = np.geomspace(first, last, 80)
        errors = [_steps(history[:, [column, 2]], x) for history in histories]
        curves[cost] = np.array([x, np.median(errors, axis=0)])
    return curves


def _steps(points: Array, x: Array) -> Array:
    """At each x, the value of the last point at or before it."""
    places = points[:, 0].searchsorted(x * (1 + 1e-12), side="right")
    return np.asarray(np.append(np.nan, points[:, 1])[places])
