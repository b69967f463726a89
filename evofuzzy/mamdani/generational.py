"""The hedge chromosome under NSGA-II, SPEA2 or an algorithm of pymoo's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evofuzzy.evolution.budget import Budget
from evofuzzy.evolution.chance import new_random
from evofuzzy.evolution.generations import Generations
from evofuzzy.evolution.survival import SURVIVALS
from evofuzzy.hedge.chromosome import Chromosome
from evofuzzy.mamdani.composition import Workshop
from evofuzzy.mamdani.problem import WordProblem
from evofuzzy.mamdani.published import PublishedSearcher
from evofuzzy.mamdani.pymoo import HedgeProblem
from evofuzzy.mamdani.searches import Genetic

LONGEST_SLICE, LONGEST_PYMOO_SLICE = 20_000, 500
"""The loop's own work sets these, however small the table."""


class GenerationalSearcher(PublishedSearcher):
    """`size` is the population of "nsga2" and "spea2". An algorithm of pymoo's has its own."""

    def __init__(
        self,
        search: Genetic,
        problem: WordProblem,
        size: int,
        starts: Sequence[Chromosome],
        seed: np.random.Generator,
    ) -> None:
        super().__init__(problem, seed)
        self._search, self._algorithm, self._starts = search, search.algorithm, starts
        is_named = isinstance(self._algorithm, str)
        self._breeder = HedgeProblem(problem, search=search, sealed=is_named)
        self._shop = Workshop(problem, search, new_random(np.random.default_rng(0)))
        self._size = size if is_named else self._algorithm.pop_size
        self._longest_slice = LONGEST_SLICE if is_named else LONGEST_PYMOO_SLICE

    def anew(self, problem: WordProblem, seed: np.random.Generator) -> PublishedSearcher:
        return GenerationalSearcher(self._search, problem, self._size, [], seed)

    def run(self, budget: Budget) -> None:
        first = self._breeder.founders(self._size, self._starts, self._seed)
        self._compile(first)
        self._generations = Generations(
            self._algorithm,
            self._breeder,
            first,
            self._seed,
            evaluations=budget.max_evaluations,
            longest_slice=min(self._longest_slice, self._shop.longest_slice),
            n_jobs=budget.n_jobs,
        )
        budget.spend([(self._generations, 1.0)])

    def chromosomes(self) -> list[Chromosome]:
        return [*self._breeder.chromosomes(self._generations.best()[0]), *self._starts]

    def costs(self, chromosome: Chromosome) -> dict[str, float]:
        return self._shop.costs(chromosome)

    def _compile(self, first: Any) -> None:
        """Compiling is not charged to the budget."""
        none = first[:0]
        self._breeder.objectives(self._breeder.mutated(self._breeder.crossed(none, 0), 0))
        if isinstance(self._algorithm, str):
            SURVIVALS[self._algorithm](np.eye(2), 1, np.random.default_rng(0))
