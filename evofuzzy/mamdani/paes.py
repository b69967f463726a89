"""(2+2)M-PAES: two parents from the archive make two children, which the archive may admit."""

import math
from collections.abc import Sequence

import numpy as np

from evofuzzy.evolution.archive import draw
from evofuzzy.evolution.budget import Budget
from evofuzzy.evolution.chance import Random, new_random
from evofuzzy.jit import kernel
from evofuzzy.mamdani.chromosome import (
    Chromosome,
    Population,
    complexity,
    copy_chromosome,
    empty_population,
    member,
)
from evofuzzy.mamdani.elite import Elite, empty_elite, offer
from evofuzzy.mamdani.operators import Rates, cross, mutate, randomise
from evofuzzy.mamdani.problem import Problem, too_few_rules
from evofuzzy.mamdani.repair import repair
from evofuzzy.mamdani.scoring import Scorer, enter, evaluations_a_slice, new_scorer, score

MOST_FAILURES = 10_000


class Paes:
    trusted_complexity = math.inf

    def __init__(
        self,
        problem: Problem,
        archive_size: int,
        starts: Sequence[Chromosome],
        seed: np.random.Generator,
    ) -> None:
        self._problem, self._random = problem, new_random(seed)
        self._elite = empty_elite(problem.space, archive_size)
        self._children = empty_population(problem.space, 2)
        self._scorer = new_scorer(problem.sample, problem.space, problem.else_weight)
        self.longest_slice = evaluations_a_slice(problem.sample, problem.space)
        for start in starts:
            enter(start, self._elite, self._scorer, self._random)

    def run(self, budget: Budget) -> None:
        budget.spend([(self, 1.0)])

    def advance(self, evaluations: int, start: float, stop: float) -> None:
        if not _evolve(
            evaluations, self._elite, self._children, self._scorer, Rates(), self._random
        ):
            raise too_few_rules(self._problem.space)

    def lowest_error(self) -> float:
        return self._problem.half_mse(self._elite.archive.members["error"].min(initial=np.inf))

    def chromosomes(self) -> list[Chromosome]:
        return self._elite.chromosomes()


@kernel
def _evolve(
    evaluations: int,
    elite: Elite,
    children: Population,
    scorer: Scorer,
    rates: Rates,
    random: Random,
) -> bool:
    """Score this many valid children. Returns False if it cannot make one."""
    sample, space = scorer.sample, scorer.space
    failures = 0
    while evaluations > 0 and failures < MOST_FAILURES:
        a, b = member(children, 0), member(children, 1)
        founding = elite.archive.size[0] == 0
        rules_crossed = False
        if not founding:
            copy_chromosome(member(elite.population, draw(elite.archive, random)), a)
            copy_chromosome(member(elite.population, draw(elite.archive, random)), b)
            rules_crossed = cross(a, b, space, rates, random)
        for slot in range(min(2, evaluations)):
            child = member(children, slot)
            if founding:
                randomise(child, sample, space, random)
            else:
                mutate(child, rules_crossed, sample, space, rates, random)
            failures += 1
            if repair(child, space):
                offer(elite, child, complexity(child), score(child, scorer), random)
                evaluations, failures = evaluations - 1, 0
    return evaluations == 0
