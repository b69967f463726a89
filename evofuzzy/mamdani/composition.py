"""Running a composed search's steps: the paper's operators, our objectives, and users' own."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.evolution.archive import Archive, most_crowded, score_of
from evofuzzy.evolution.chance import Random
from evofuzzy.evolution.hooks import Hook, HookError, call
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.hedge.chromosome import Chromosome
from evofuzzy.hedge.problem import too_few_rules
from evofuzzy.hedge.repair import repair
from evofuzzy.jit import compiled, inlined, kernel
from evofuzzy.mamdani import operators
from evofuzzy.mamdani.objectives import NAMES, measure
from evofuzzy.mamdani.problem import WordProblem
from evofuzzy.mamdani.scoring import evaluations_a_slice, new_scorer
from evofuzzy.mamdani.searches import Composed, Step
from evofuzzy.mamdani.view import BadGene, View, new_view, shown, take_back

OURS = 0
"""A step is a hook's address, or else this; or for an objective, its place in NAMES."""
HOOKS_A_SLICE = 4_000


class _Failed(Exception):
    """A hook gave no value that the search can use."""


class Bench(NamedTuple):
    """A composed search as kernels take it: its steps, and what hooks work on."""

    crossovers: NDArray[np.intp]
    mutations: NDArray[np.intp]
    objectives: NDArray[np.intp]
    thinning: int
    """The step that picks a member to leave a full archive."""
    first: View
    second: View
    """For a crossover's other child."""
    scores: Array
    """`[member, objective]` of an archive that is one too full. The error comes first."""
    error_unit: float
    """From the search's error to the half MSE that users see."""
    running: NDArray[np.intp]
    """The last hook that was called."""


class Workshop:
    """It makes one thread's `context` and `bench`, and keeps alive the hooks that those point to.

    Call a kernel that takes them inside `explaining`.
    """

    def __init__(
        self,
        problem: WordProblem,
        search: Composed,
        random: Random,
        archive_size: int = 0,
    ) -> None:
        scorer = new_scorer(problem.sample, problem.space, problem.else_weight)
        self.context = operators.Context(scorer, search.rates(), random)
        self._problem, objectives = problem, problem.objectives
        self._hooks: dict[int, Hook] = {}
        crossovers, mutations = search.steps("crossover"), search.steps("mutation")
        with_rows = any(map(callable, [*crossovers, *mutations, *objectives.values()]))
        first, second = (new_view(problem, with_rows) for _ in range(2))
        scores = np.zeros((archive_size + 1, 1 + len(objectives)))
        self.bench = Bench(
            self._steps(crossovers, lambda: (first.in_python(), second.in_python(), random)),
            self._steps(mutations, lambda: (first.in_python(), random)),
            self._steps([*objectives.values()], lambda: (first.in_python(),), gives_value=True),
            self._steps([search.thinning()], lambda: (scores, random), gives_value=True).item(),
            first,
            second,
            scores,
            problem.half_mse(1.0),
            np.zeros(1, np.intp),
        )

    @property
    def longest_slice(self) -> int:
        """The same for Python and compiled hooks, since results depend on where slices end."""
        a_slice = evaluations_a_slice(self._problem.sample, self._problem.space)
        return min(a_slice, HOOKS_A_SLICE) if self._hooks else a_slice

    def costs(self, chromosome: Chromosome) -> dict[str, float]:
        costs = np.empty(len(self.bench.objectives))
        with self.explaining():
            _find_costs(chromosome, costs, self.context, self.bench)
        return dict(zip(self._problem.objectives, costs.tolist(), strict=True))

    def no_valid_child(self) -> InputError:
        space = self._problem.space
        if space.min_rules > 1:
            return too_few_rules(space)
        return HookError("the operators leave no rule in any child")

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn a kernel's bare complaint about a hook into an error that says what happened."""
        try:
            yield
        except BadGene:
            view = self.bench.second if self.bench.second.fault[0] else self.bench.first
            culprit = self._running.name if self.bench.running.item() else "an operator"
            raise HookError(f"{culprit} made {view.describe_fault()}") from None
        except _Failed as failed:
            if failed.args:
                raise HookError(f"{self._running.name} must return {failed.args[0]}") from None
            failure = self._running.failure()
        else:
            return
        raise failure

    @property
    def _running(self) -> Hook:
        return self._hooks[self.bench.running.item()]

    def _steps(
        self,
        steps: Sequence[Step],
        arguments: Callable[[], tuple[Any, ...]],
        gives_value: bool = False,
    ) -> NDArray[np.intp]:
        codes = []
        for step in steps:
            if isinstance(step, str):
                codes.append(NAMES.index(step) if step in NAMES else OURS)
            else:
                hook = Hook(step, arguments, gives_value)
                self._hooks[hook.address] = hook
                codes.append(hook.address)
        return np.array(codes, np.intp)


@inlined
def randomise(child: Chromosome, context: operators.Context, bench: Bench) -> None:
    operators.randomise(child, context)


@inlined
def cross(a: Chromosome, b: Chromosome, context: operators.Context, bench: Bench) -> bool:
    """Returns whether the paper's crossover cut the rules."""
    rules_crossed, space, random = False, context.scorer.space, context.random
    for step in bench.crossovers:
        if step == OURS:
            rules_crossed |= operators.cross(a, b, context)
        else:
            _run(step, (shown(a, bench.first), shown(b, bench.second), random), bench)
            take_back(bench.first, a, space, random)
            take_back(bench.second, b, space, random)
    return rules_crossed


@inlined
def mutate(
    child: Chromosome, rules_crossed: bool, context: operators.Context, bench: Bench
) -> None:
    for step in bench.mutations:
        if step == OURS:
            operators.mutate(child, rules_crossed, context)
        else:
            _run(step, (shown(child, bench.first), context.random), bench)
            take_back(bench.first, child, context.scorer.space, context.random)


@inlined
def finish(
    child: Chromosome, costs: Array, context: operators.Context, bench: Bench
) -> tuple[bool, Chromosome]:
    """Repair a child, and find its costs. Returns whether it is valid, and what to score."""
    valid = repair(child, context.scorer.space)
    if valid:
        find_costs(child, costs, context, bench)
    return valid, child


@inlined
def find_costs(child: Chromosome, costs: Array, context: operators.Context, bench: Bench) -> None:
    for place in range(len(costs)):
        step = bench.objectives[place]
        if 0 <= step < len(NAMES):
            costs[place] = measure(step, child, context.scorer)
        else:
            costs[place] = _run(step, (shown(child, bench.first),), bench)


@compiled
def leaver(archive: Archive, newcomer: int, random: Random, bench: Bench) -> int:
    """The place of the member that is to leave an archive which is one too full."""
    if bench.thinning == OURS:
        return most_crowded(archive, newcomer, random)
    scores = bench.scores
    for place in range(len(scores)):
        for objective in range(scores.shape[1]):
            scores[place, objective] = score_of(archive, place, objective)
        scores[place, 0] *= bench.error_unit
    row = _run(bench.thinning, (scores, random), bench)
    if not 0 <= row < len(scores) or row != int(row):
        raise _Failed("the number of a row of its scores")
    return int(row)


@inlined
def _run(hook: int, arguments: tuple[Any, ...], bench: Bench) -> float:
    bench.running[0] = hook
    value: float = call(hook, arguments)
    if math.isnan(value):
        raise _Failed
    if math.isinf(value):
        raise _Failed("a finite number")
    return value


@kernel
def _find_costs(child: Chromosome, costs: Array, context: operators.Context, bench: Bench) -> None:
    find_costs(child, costs, context, bench)
