"""(2+2)M-PAES: two parents from the archive make two children, which the archive may admit."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evofuzzy.evolution.archive import draw, error_to_beat
from evofuzzy.evolution.budget import Budget
from evofuzzy.evolution.chance import new_random
from evofuzzy.hedge.chromosome import (
    Chromosome,
    Population,
    copy_chromosome,
    empty_population,
    member,
)
from evofuzzy.hedge.elite import Elite, empty_elite, offer
from evofuzzy.hedge.problem import too_few_rules
from evofuzzy.jit import compiled, kernel
from evofuzzy.mamdani import operators
from evofuzzy.mamdani.problem import WordProblem
from evofuzzy.mamdani.published import Published
from evofuzzy.mamdani.scoring import enter, evaluations_a_slice, new_scorer, score_up_to
from evofuzzy.mamdani.variation import Rates

MOST_FAILURES = 10_000

Loop = Callable[[int, Elite, Population, Any], bool]


def paes_loop(
    randomise: Callable[[Chromosome, Any], None],
    cross: Callable[[Chromosome, Chromosome, Any], bool],
    mutate: Callable[[Chromosome, bool, Any], None],
    finish: Callable[[Chromosome, Any], tuple[bool, float, Chromosome]],
) -> Loop:
    """The algorithm, for one kind of chromosome."""

    @compiled
    def evolve(evaluations: int, elite: Elite, children: Population, context: Any) -> bool:
        """Score this many valid children. Returns False if it cannot make one."""
        failures = 0
        while evaluations > 0 and failures < MOST_FAILURES:
            founding, rules_crossed = elite.archive.size[0] == 0, False
            if not founding:
                for slot in range(2):
                    parent = member(elite.population, draw(elite.archive, context.random))
                    copy_chromosome(parent, member(children, slot))
                rules_crossed = cross(member(children, 0), member(children, 1), context)
            for slot in range(min(2, evaluations)):
                child = member(children, slot)
                if founding:
                    randomise(child, context)
                else:
                    mutate(child, rules_crossed, context)
                valid, cost, real = finish(child, context)
                failures += 1
                if valid:
                    error = score_up_to(error_to_beat(elite.archive, cost), real, context.scorer)
                    offer(elite, child, cost, error, context.random)
                    evaluations, failures = evaluations - 1, 0
        return evaluations == 0

    return evolve


class Paes(Published):
    def __init__(
        self,
        problem: WordProblem,
        loop: Loop,
        context: Any,
        elite: Elite,
        seed: np.random.Generator,
    ) -> None:
        super().__init__(problem, seed)
        self._loop, self._context, self._elite = loop, context, elite
        self._children = empty_population(problem.space, 2, elite.population.partitions.dtype)
        self.longest_slice = evaluations_a_slice(problem.sample, problem.space)

    def run(self, budget: Budget) -> None:
        budget.spend([(self, 1.0)])

    def advance(self, evaluations: int, start: float, stop: float) -> None:
        if not self._loop(evaluations, self._elite, self._children, self._context):
            raise too_few_rules(self.problem.space)

    def lowest_error(self) -> float:
        return self.problem.half_mse(self._elite.lowest_error())

    def chromosomes(self) -> list[Chromosome]:
        return self._elite.chromosomes()


class HedgePaes(Paes):
    def __init__(
        self,
        problem: WordProblem,
        size: int,
        starts: Sequence[Chromosome],
        seed: np.random.Generator,
    ) -> None:
        scorer = new_scorer(problem.sample, problem.space, problem.else_weight)
        context = operators.Context(scorer, Rates(), new_random(seed))
        elite, self._size = empty_elite(problem.space, size), size
        for start in starts:
            enter(start, elite, scorer, context.random)
        super().__init__(problem, _evolve_hedges, context, elite, seed)

    def anew(self, problem: WordProblem, seed: np.random.Generator) -> Paes:
        return HedgePaes(problem, self._size, [], seed)


_hedge_loop = paes_loop(operators.randomise, operators.cross, operators.mutate, operators.finish)


@kernel
def _evolve_hedges(
    evaluations: int, elite: Elite, children: Population, context: operators.Context
) -> bool:
    return _hedge_loop(evaluations, elite, children, context)
