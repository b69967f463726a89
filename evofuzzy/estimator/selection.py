"""From a search's candidates to a front with one model selected, by errors on held-out rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple, TypeAlias

import moocore
import numpy as np
from numpy.typing import ArrayLike, NDArray

from evofuzzy.estimator.intervals import MOST_ROWS, Calibration
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.front import Front, Objective, Training
from evofuzzy.fuzzy.system import RuleSystem

N_RUNS = 5
RUN_SHARE = 1 / 6
"""Of a learner's budget, for each run of `cross_validated`. Together they cost less than it."""
NEIGHBOURHOOD, CLIFF = 1.6, 1.15
"""A run's model at one complexity is a lucky or an unlucky draw. So an estimate is the mean over
the complexities within the first factor, but for simpler ones that are worse by the second."""
PRICE = 4e-4
"""To be worth reading, a condition must save this share of the error."""
ROWS_FOR_ANY = 3.0
"""A model must beat the constant by the error of this many rows, which chance alone often gives."""
_ROUNDING = 1e-10
"""A share of the constant's error."""

SystemLoss: TypeAlias = Callable[[RuleSystem], float]
"""On the training rows: what a search makes small, where that is not the error."""


class Misses(NamedTuple):
    """Targets minus predictions, for intervals."""

    rows: Indices
    """Of the training set."""
    sizes: Array
    """`[model, row]`, with the models of `FoldErrors`."""


class FoldErrors(NamedTuple):
    """One run's errors on the rows that it did not see."""

    complexities: ArrayLike
    """They rise from 0, which is the constant."""
    errors: ArrayLike
    weight: float
    misses: Misses | None = None
    """If the target is one number."""
    losses: ArrayLike | None = None
    """What to select by, if the search made something else small than the errors."""


@dataclass(frozen=True)
class HeldOut:
    runs: Sequence[FoldErrors]
    n_rows: float

    def errors(self, complexities: ArrayLike) -> Array:
        """The estimate for a model of each complexity."""
        return self._estimate(complexities, [run.errors for run in self.runs])

    def losses(self, complexities: ArrayLike) -> Array:
        own = [run.errors if run.losses is None else run.losses for run in self.runs]
        return self._estimate(complexities, own)

    def _estimate(self, complexities: ArrayLike, by_run: Sequence[ArrayLike]) -> Array:
        wanted = np.asarray(complexities, float)
        grid = np.arange(int(wanted.max() * NEIGHBOURHOOD) + 1)
        curves = [
            np.take(errors, np.searchsorted(run.complexities, grid, "right") - 1)
            for run, errors in zip(self.runs, by_run, strict=True)
        ]
        curve = np.average(curves, axis=0, weights=[run.weight for run in self.runs])
        near = (grid <= wanted[:, None] * NEIGHBOURHOOD) & (grid * NEIGHBOURHOOD >= wanted[:, None])
        near &= (grid > wanted[:, None]) | (curve <= CLIFF * curve[wanted.astype(int), None])
        weights = near / np.maximum(grid, 1)  # even in the logarithm
        return np.asarray(weights @ curve / weights.sum(axis=1))

    def with_intervals(self, systems: Sequence[RuleSystem], data: TrainingSet) -> list[RuleSystem]:
        """Each gets them from the misses of the runs' best models within its complexity."""
        runs = [(np.asarray(run.complexities), run.misses) for run in self.runs if run.misses]
        if not runs:
            return list(systems)
        calibration = Calibration(data, np.concatenate([misses.rows for _, misses in runs]))

        def misses_within(complexity: int) -> Array:
            own = (
                misses.sizes[sizes.searchsorted(complexity, "right") - 1] for sizes, misses in runs
            )
            return np.concatenate(list(own))

        return [
            each.with_intervals(calibration.intervals(each, misses_within(each.complexity)))
            for each in systems
        ]

    def lowest_error(self) -> float:
        return float(self.losses(np.concatenate([run.complexities for run in self.runs])).min())

    def choose(self, complexities: ArrayLike) -> int:
        """The best, at a small price for each condition: so of about equal ones, the smallest."""
        errors = self.losses(complexities) + _ROUNDING * self.losses([0])
        sizes = np.asarray(complexities)
        return int(
            np.argmin(errors * (1 + PRICE * sizes + ROWS_FOR_ANY / self.n_rows * (sizes > 0)))
        )


def held_rows(
    n_rows: int, n_runs: int, seed: np.random.Generator, classes: ArrayLike | None = None
) -> Iterator[NDArray[np.bool_]]:
    """For each run, the rows that it must not see. With fewer rows than runs, they come again.

    Given each row's class, the rows are dealt class by class, so each fold has its share of each.
    """
    n_folds, turns = min(n_runs, n_rows), seed.permutation(n_rows)
    if classes is not None:
        turns = np.lexsort((turns, np.asarray(classes))).argsort()
    return (turns % n_folds == run % n_folds for run in range(n_runs))


def cross_validated(
    data: TrainingSet,
    search: Callable[[TrainingSet], Iterable[RuleSystem]],
    seed: np.random.Generator,
) -> HeldOut | None:
    """Run a search without each fold in turn. Copies of a row stay on one side."""
    if len(distinct := data.distinct[0]) < 2:
        return None
    runs, classes = [], None if data.codes is None else data.codes[distinct]
    for held in held_rows(len(distinct), N_RUNS, seed, classes):
        kept, unseen = data.take(~held[data.copy_of]), data.take(held[data.copy_of])
        found = [each.system for each in _non_dominated(kept, search(kept))]
        errors = {0: unseen.error_of_constant(data)}  # or the search's own empty model
        errors |= {system.complexity: unseen.error_of(system) for system in found}
        misses = _misses(found, data, distinct[held])
        runs.append(FoldErrors(list(errors), list(errors.values()), unseen.total_weight, misses))
    return HeldOut(runs, data.n_independent)


def _misses(systems: Sequence[RuleSystem], data: TrainingSet, rows: Indices) -> Misses | None:
    if data.classes is not None or len(data.outputs) > 1:
        return None
    rows = rows[data.hashes[rows].argsort()[: MOST_ROWS // N_RUNS]]  # a fair sample
    predictions = {0: np.full(len(rows), data.mean)}
    predictions |= {system.complexity: system.predict_encoded(data.X[rows]) for system in systems}
    return Misses(rows, data.y[rows] - np.array(list(predictions.values())))


class _Candidate(NamedTuple):
    system: RuleSystem
    costs: Mapping[str, float]
    error: float
    loss: float


def front_of(
    systems: Iterable[RuleSystem],
    data: TrainingSet,
    held_out: HeldOut | None,
    constant: RuleSystem | None = None,
    costs: Iterable[Mapping[str, float]] | None = None,
    loss: SystemLoss | None = None,
) -> Front:
    """Keep the systems that no other dominates in costs and training error, and select one.

    By default the one cost is the complexity. `constant` joins them only if it is to be selected.
    """
    kept = _non_dominated(data, systems, costs, loss)
    kept.sort(key=attrgetter("system.complexity", "loss"))
    sizes = [each.system.complexity for each in kept]
    if constant and (not kept or (held_out and sizes[0] and not held_out.choose([0, *sizes]))):
        kept.insert(0, _candidate(constant, {}, data, loss))
        sizes.insert(0, 0)
    # Held-out errors are those of the most accurate model within each complexity. One that is
    # there for another objective's sake is taken to be as much worse as on the training rows.
    errors = np.array([each.error for each in kept])
    excess = np.zeros_like(errors) if loss else errors - np.minimum.accumulate(errors)
    leading = np.flatnonzero(excess == 0)
    estimates = tuple((held_out.errors(sizes) + excess).tolist()) if held_out else None
    members = [each.system for each in kept]
    if held_out:  # for the others, the runs' misses would make intervals too narrow
        calibrated = held_out.with_intervals([members[place] for place in leading], data)
        for place, system in zip(leading, calibrated, strict=True):
            members[place] = system
    return Front(
        tuple(members),
        int(leading[held_out.choose(np.take(sizes, leading))]) if held_out else 0,
        Training(tuple(errors.tolist()), data.constant_error, estimates),
        _objectives(kept),
    )


def searched_front(
    search: Callable[[TrainingSet, float], Sequence[RuleSystem]],
    data: TrainingSet,
    seed: np.random.Generator,
    constant: RuleSystem | None = None,
) -> Front:
    """`search` takes rows, and the share of its budget to spend on them."""
    systems = search(data, 1.0)
    held_out = cross_validated(data, lambda rows: search(rows, RUN_SHARE), seed)
    return front_of(systems, data, held_out, constant)


def front_of_one(system: RuleSystem, data: TrainingSet) -> Front:
    """For a learner that has no choice to make."""
    return Front((system,), 0, Training((data.error_of(system),), data.constant_error))


def _non_dominated(
    data: TrainingSet,
    systems: Iterable[RuleSystem],
    costs: Iterable[Mapping[str, float]] | None = None,
    loss: SystemLoss | None = None,
) -> list[_Candidate]:
    """Cheapest first. Errors are in float64, on all rows."""
    systems = list(systems)
    costs = costs or ({"complexity": system.complexity} for system in systems)
    candidates = [_candidate(*pair, data, loss) for pair in zip(systems, costs, strict=True)]
    if not candidates:
        return []
    scores = np.array([[*each.costs.values(), each.loss] for each in candidates])
    kept = np.flatnonzero(moocore.is_nondominated(np.nan_to_num(scores, nan=np.finfo(float).max)))
    return [candidates[place] for place in kept[scores[kept, 0].argsort(kind="stable")]]


def _candidate(
    system: RuleSystem, costs: Mapping[str, float], data: TrainingSet, loss: SystemLoss | None
) -> _Candidate:
    error = data.error_of(system)
    return _Candidate(system, costs, error, loss(system) if loss else error)


def _objectives(kept: Sequence[_Candidate]) -> tuple[Objective, ...]:
    names = list(kept[-1].costs)
    if names == ["complexity"]:
        return ()
    return tuple(Objective(name, tuple(each.costs.get(name) for each in kept)) for name in names)
