"""From a search's candidates to a front with one model selected, by errors on held-out rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple, TypeAlias

import moocore
import numpy as np
from numpy.typing import ArrayLike, NDArray

from evofuzzy.estimator.held_out import FoldErrors, HeldOut, Misses
from evofuzzy.estimator.intervals import MOST_CALIBRATION_ROWS, has_intervals
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Indices
from evofuzzy.fuzzy.front import Front, Objective, Training
from evofuzzy.fuzzy.system import RuleSystem

N_RUNS = 5
RUN_SHARE = 1 / 6
"""Of a learner's budget, for each run of `cross_validated`. Together they cost less than it."""

SystemLoss: TypeAlias = Callable[[RuleSystem], float]
"""On the training rows: what a search makes small, where that is not the error."""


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
        misses = _misses(found, data, distinct[held]) if has_intervals(data) else None
        runs.append(FoldErrors(list(errors), list(errors.values()), unseen.total_weight, misses))
    return HeldOut.of(runs, data)


def _misses(systems: Sequence[RuleSystem], data: TrainingSet, rows: Indices) -> Misses:
    rows = rows[data.hashes[rows].argsort()[: MOST_CALIBRATION_ROWS // N_RUNS]]  # a fair sample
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
    if constant and not (kept and kept[0].system.complexity == 0):
        widened = [_candidate(constant, {}, data, loss), *kept]
        if not kept or (held_out and _chosen(widened, held_out) == 0):
            kept = widened
    members = [each.system for each in kept]
    losses = tuple(each.loss for each in kept) if loss else None
    training = Training(tuple(each.error for each in kept), data.constant_error, losses=losses)
    if held_out is None:
        return Front(tuple(members), 0, training, _objectives(kept))
    leading = _leading(kept)  # for any other, the fold runs' intervals would be too narrow
    calibrated = held_out.with_intervals([members[place] for place in leading], data)
    for place, system in zip(leading, calibrated, strict=True):
        members[place] = system
    training = replace(training, held_out_errors=_estimates(kept, held_out))
    return Front(tuple(members), _chosen(kept, held_out), training, _objectives(kept))


def _estimates(kept: Sequence[_Candidate], held_out: HeldOut) -> tuple[float, ...]:
    """Fold runs tell of the best model within each complexity. One that is there for another
    objective's sake is taken to be as much worse as on the training rows."""
    errors, leading = np.array([each.error for each in kept]), _leading(kept)
    best = errors[leading[leading.searchsorted(range(len(kept)), "right") - 1]]
    estimates = held_out.errors([each.system.complexity for each in kept], best) + errors - best
    return tuple(estimates.tolist())


def _leading(kept: Sequence[_Candidate]) -> Indices:
    """The places of those that no simpler one beats on the training rows."""
    losses = np.array([each.loss for each in kept])
    return np.flatnonzero(losses == np.minimum.accumulate(losses))


def _chosen(kept: Sequence[_Candidate], held_out: HeldOut) -> int:
    leading = _leading(kept)
    sizes, losses = zip(*((kept[i].system.complexity, kept[i].loss) for i in leading), strict=True)
    return int(leading[held_out.choose(sizes, losses)])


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
