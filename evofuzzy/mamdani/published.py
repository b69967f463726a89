"""What the published searches share: held-out errors from shorter runs of their own."""

from abc import abstractmethod

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.estimator.held_out import HeldOut
from evofuzzy.estimator.selection import N_RUNS, RUN_SHARE, cross_validated
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.evolution.budget import Budget
from evofuzzy.evolution.hooks import HookError
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.chromosome import Chromosome
from evofuzzy.hedge.searcher import Searcher
from evofuzzy.mamdani.problem import WordProblem


class PublishedSearcher(Searcher):
    effort = 1 + N_RUNS * RUN_SHARE

    def __init__(self, problem: WordProblem, seed: np.random.Generator) -> None:
        self.problem, self._seed = problem, seed

    @abstractmethod
    def anew(self, problem: WordProblem, seed: np.random.Generator) -> Searcher:
        """The same search, with no models to start from: those may have seen any row."""

    def system(self, chromosome: Chromosome) -> RuleSystem:
        return self.problem.system(chromosome)

    def held_out(self, budget: Budget) -> HeldOut | None:
        """These runs come after the search, on a budget of their own."""

        def run(rows: TrainingSet) -> list[RuleSystem]:
            try:
                search = self.anew(self.problem.on(rows, self._seed), self._seed)
                search.run(budget.part(RUN_SHARE))
                return list(map(search.system, search.chromosomes()))
            except HookError:
                raise
            except InputError:  # these rows may not bear `min_rules`
                return []

        return cross_validated(self.problem.data, run, self._seed)
