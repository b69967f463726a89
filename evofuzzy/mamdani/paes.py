"""(2+2)M-PAES: two parents from the archive make two children, which the archive may admit."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.evolution.archive import (
    REFUSED,
    enter,
    error_to_beat,
    is_overfull,
    random_slot,
    remove,
)
from evofuzzy.evolution.budget import Budget
from evofuzzy.evolution.chance import new_random
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.hedge.chromosome import (
    PARTITION,
    Chromosome,
    Population,
    Space,
    copy_chromosome,
    empty_population,
    member,
)
from evofuzzy.hedge.elite import Elite, empty_elite
from evofuzzy.jit import compiled, inlined, kernel
from evofuzzy.mamdani import composition
from evofuzzy.mamdani.composition import Bench, Workshop
from evofuzzy.mamdani.operators import Context
from evofuzzy.mamdani.problem import WordProblem
from evofuzzy.mamdani.published import PublishedSearcher
from evofuzzy.mamdani.scoring import evaluations_a_slice, score_up_to
from evofuzzy.mamdani.searches import Composed

MAX_FAILURES = 10_000
"""Invalid children in a row."""


class State(NamedTuple):
    elite: Elite
    children: Population
    costs: Array
    """Of the child at hand."""


def new_state(
    space: Space, capacity: int, n_costs: int = 1, partition: np.dtype[Any] = PARTITION
) -> State:
    elite = empty_elite(space, capacity, n_costs, partition)
    return State(elite, empty_population(space, 2, partition), np.zeros(n_costs))


def paes_loop(
    randomise: Callable[[Chromosome, Any, Any], None],
    cross: Callable[[Chromosome, Chromosome, Any, Any], bool],
    mutate: Callable[[Chromosome, bool, Any, Any], None],
    finish: Callable[[Chromosome, Array, Any, Any], tuple[bool, Chromosome]],
    leaver: Callable[..., int],
) -> tuple[Callable[..., bool], Callable[..., bool]]:
    """The algorithm for one kind of chromosome, and its step that judges one child.

    The arguments are those of `composition.py` or `virtual.py`. Only the first has a `bench`.
    """

    @inlined
    def judge(child: Chromosome, state: State, context: Any, bench: Any) -> bool:
        """Score a child, and offer it to the archive. Returns whether it was valid."""
        (archive, population), costs = state.elite, state.costs
        valid, real = finish(child, costs, context, bench)
        if not valid:
            return False
        limit = error_to_beat(archive, costs[0], costs[1:])
        error = score_up_to(limit, real, context.scorer)
        place = enter(archive, costs[0], costs[1:], error) if error <= limit else REFUSED
        if place != REFUSED:
            copy_chromosome(child, member(population, archive.entries[place].slot))
            if is_overfull(archive):
                remove(archive, leaver(archive, place, context.random, bench))
        return True

    @compiled
    def evolve(evaluations: int, state: State, context: Any, bench: Any) -> bool:
        """Score this many valid children. Returns False if it cannot make one."""
        (archive, population), children, failures = state.elite, state.children, 0
        while evaluations > 0 and failures < MAX_FAILURES:
            founding, rules_crossed = archive.size[0] == 0, False
            if not founding:
                for slot in range(2):
                    parent = member(population, random_slot(archive, context.random))
                    copy_chromosome(parent, member(children, slot))
                rules_crossed = cross(member(children, 0), member(children, 1), context, bench)
            for slot in range(min(2, evaluations)):
                child = member(children, slot)
                if founding:
                    randomise(child, context, bench)
                else:
                    mutate(child, rules_crossed, context, bench)
                failures += 1
                if judge(child, state, context, bench):
                    evaluations, failures = evaluations - 1, 0
        return evaluations == 0

    return evolve, judge


class PaesSearcher(PublishedSearcher):
    """A `paes_loop` as a search. A subclass brings the chromosome."""

    def __init__(self, problem: WordProblem, state: State, seed: np.random.Generator) -> None:
        super().__init__(problem, seed)
        self._state, self._size = state, len(state.elite.archive.entries) - 1
        self.longest_slice = evaluations_a_slice(problem.sample, problem.space)

    def run(self, budget: Budget) -> None:
        budget.spend([(self, 1.0)])

    @abstractmethod
    def advance(self, evaluations: int, start: float, stop: float) -> None: ...

    def lowest_error(self) -> float:
        return self.problem.half_mse(self._state.elite.lowest_error())

    def chromosomes(self) -> list[Chromosome]:
        return self._state.elite.chromosomes()


class HedgePaes(PaesSearcher):
    """HA-(2+2)M-PAES, with the steps that `search` composes."""

    def __init__(
        self,
        search: Composed,
        problem: WordProblem,
        size: int,
        starts: Sequence[Chromosome],
        seed: np.random.Generator,
    ) -> None:
        n_costs = len(problem.objectives)
        if size <= n_costs:
            raise InputError(f"archive_size must be above {n_costs}, to keep each objective's best")
        super().__init__(problem, new_state(problem.space, size, n_costs), seed)
        self._search, self._shop = search, Workshop(problem, search, new_random(seed), size)
        self.longest_slice = self._shop.longest_slice
        with self._shop.explaining():
            for start in starts:
                _judge(start, self._state, self._shop.context, self._shop.bench)

    def anew(self, problem: WordProblem, seed: np.random.Generator) -> PaesSearcher:
        return HedgePaes(self._search, problem, self._size, [], seed)

    def advance(self, evaluations: int, start: float, stop: float) -> None:
        with self._shop.explaining():
            if not _evolve(evaluations, self._state, self._shop.context, self._shop.bench):
                raise self._shop.no_valid_child()

    def costs(self, chromosome: Chromosome) -> dict[str, float]:
        return self._shop.costs(chromosome)


_hedge_loop, _hedge_judge = paes_loop(
    composition.randomise,
    composition.cross,
    composition.mutate,
    composition.finish,
    composition.leaver,
)


@kernel
def _evolve(evaluations: int, state: State, context: Context, bench: Bench) -> bool:
    return _hedge_loop(evaluations, state, context, bench)


@kernel
def _judge(child: Chromosome, state: State, context: Context, bench: Bench) -> bool:
    return _hedge_judge(child, state, context, bench)
