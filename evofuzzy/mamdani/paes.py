"""(2+2)M-PAES: two parents from the archive make two children, which the archive may admit."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evofuzzy.evolution.archive import draw, error_to_beat
from evofuzzy.evolution.budget import Budget
from evofuzzy.evolution.chance import new_random
from evofuzzy.jit import compiled, kernel
from evofuzzy.mamdani import operators
from evofuzzy.mamdani.chromosome import (
    Chromosome,
    Population,
    copy_chromosome,
    empty_population,
    member,
)
from evofuzzy.mamdani.elite import Elite, empty_elite, offer
from evofuzzy.mamdani.problem import Problem, too_few_rules
from evofuzzy.mamdani.scoring import enter, evaluations_a_slice, new_scorer, score_up_to
from evofuzzy.mamdani.searcher import Searcher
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
    def evolve(evaluations: int, elite: Elite, children: Population, kit: Any) -> bool:
        """Score this many valid children. Returns False if it cannot make one."""
        failures = 0
        while evaluations > 0 and failures < MOST_FAILURES:
            founding, rules_crossed = elite.archive.size[0] == 0, False
            if not founding:
                for slot in range(2):
                    parent = member(elite.population, draw(elite.archive, kit.random))
                    copy_chromosome(parent, member(children, slot))
                rules_crossed = cross(member(children, 0), member(children, 1), kit)
            for slot in range(min(2, evaluations)):
                child = member(children, slot)
                if founding:
                    randomise(child, kit)
                else:
                    mutate(child, rules_crossed, kit)
                valid, cost, real = finish(child, kit)
                failures += 1
                if valid:
                    error = score_up_to(error_to_beat(elite.archive, cost), real, kit.scorer)
                    offer(elite, child, cost, error, kit.random)
                    evaluations, failures = evaluations - 1, 0
        return evaluations == 0

    return evolve


class Paes(Searcher):
    def __init__(self, problem: Problem, loop: Loop, kit: Any, elite: Elite) -> None:
        super().__init__(problem)
        self._loop, self._kit, self._elite = loop, kit, elite
        self._children = empty_population(problem.space, 2, elite.population.partitions.dtype)
        self.longest_slice = evaluations_a_slice(problem.sample, problem.space)

    def run(self, budget: Budget) -> None:
        budget.spend([(self, 1.0)])

    def advance(self, evaluations: int, start: float, stop: float) -> None:
        if not self._loop(evaluations, self._elite, self._children, self._kit):
            raise too_few_rules(self.problem.space)

    def lowest_error(self) -> float:
        return self.problem.half_mse(self._elite.lowest_error())

    def chromosomes(self) -> list[Chromosome]:
        return self._elite.chromosomes()


def hedge_paes(
    problem: Problem, archive_size: int, starts: Sequence[Chromosome], seed: np.random.Generator
) -> Paes:
    scorer = new_scorer(problem.sample, problem.space, problem.else_weight)
    kit = operators.Kit(scorer, Rates(), new_random(seed))
    elite = empty_elite(problem.space, archive_size)
    for start in starts:
        enter(start, elite, scorer, kit.random)
    return Paes(problem, _evolve_hedges, kit, elite)


_hedge_loop = paes_loop(operators.randomise, operators.cross, operators.mutate, operators.finish)


@kernel
def _evolve_hedges(
    evaluations: int, elite: Elite, children: Population, kit: operators.Kit
) -> bool:
    return _hedge_loop(evaluations, elite, children, kit)
