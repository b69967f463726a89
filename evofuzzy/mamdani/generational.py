"""The hedge chromosome under NSGA-II or SPEA2."""

from collections.abc import Sequence

import numpy as np

from evofuzzy.evolution.budget import Budget
from evofuzzy.evolution.generations import Generations
from evofuzzy.hedge.chromosome import Chromosome
from evofuzzy.mamdani.problem import WordProblem
from evofuzzy.mamdani.published import Published
from evofuzzy.mamdani.pymoo import HedgeProblem
from evofuzzy.mamdani.scoring import evaluations_a_slice

LONGEST_SLICE = 4_000


class Generational(Published):
    def __init__(
        self,
        algorithm: str,
        problem: WordProblem,
        size: int,
        starts: Sequence[Chromosome],
        seed: np.random.Generator,
    ) -> None:
        super().__init__(problem, seed)
        self._algorithm, self._size = algorithm, size
        self._hedges, self._starts = HedgeProblem(problem), starts
        first = self._hedges.founders(size, starts, seed)
        self._hedges.children(first[:0], seed)  # compiling is not charged to the budget
        longest = min(LONGEST_SLICE, evaluations_a_slice(problem.sample, problem.space))
        self._generations = Generations(algorithm, self._hedges, first, seed, longest)

    def anew(self, problem: WordProblem, seed: np.random.Generator) -> Published:
        return Generational(self._algorithm, problem, self._size, [], seed)

    def run(self, budget: Budget) -> None:
        budget.spend([(self._generations, 1.0)])
        self._generations.advance(0, 1.0, 1.0)  # time may have run out within a generation

    def chromosomes(self) -> list[Chromosome]:
        return [*self._hedges.chromosomes(self._generations.genomes), *self._starts]
