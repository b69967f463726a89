"""(2+2)M-PAES(C) and (I), the methods that HA-(2+2)M-PAES was published against."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from evofuzzy.estimator import settings
from evofuzzy.estimator.base import FrontRegressor
from evofuzzy.evolution.chance import new_random
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.hedge import words_for
from evofuzzy.fuzzy.sets import Triangle, partition
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.base import EvolvedEstimator
from evofuzzy.hedge.chromosome import Chromosome, empty_chromosome
from evofuzzy.hedge.problem import Vocabulary, pose, too_few_rules
from evofuzzy.jit import kernel
from evofuzzy.mamdani import virtual
from evofuzzy.mamdani.paes import PaesSearcher, State, new_state, paes_loop
from evofuzzy.mamdani.problem import (
    PAPER_ARCHIVE,
    PAPER_ELSE_WEIGHT,
    PAPER_EVALUATIONS,
    WordProblem,
    checked_else_weight,
)
from evofuzzy.mamdani.scoring import new_scorer
from evofuzzy.mamdani.variation import Rates

OBJECTIVES = ("complexity", "interpretability")


@dataclass(kw_only=True, eq=False, repr=False)
class MPAESRegressor(FrontRegressor, EvolvedEstimator):
    """A Pareto front of Mamdani rule systems over warped, even partitions.

    It runs (2+2)M-PAES(C) or (I), the methods that HA-(2+2)M-PAES was published against.

    Parameters
    ----------
    objective : What is traded against error. "complexity" counts conditions. Under
        "interpretability" a condition costs up to twice as much, the more its axis is warped.
    max_terms : The number of virtual labels, and the most sets that a variable may have.

    The other parameters, and the attributes, are those of `HedgeRegressor`.
    """

    objective: str = "complexity"
    max_terms: int = 7
    min_rules: int = 1
    max_rules: int = 30
    max_conditions: int = 5
    else_weight: float | None = None
    archive_size: int | None = None
    max_evaluations: int | None = None
    max_time: float | None = None
    random_state: Any = None
    verbose: bool = False

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Search for the front, and select one model. `X` may have text and missing cells."""
        counts_warp = settings.one_of("objective", self.objective, OBJECTIVES) != "complexity"
        n_terms = settings.whole("max_terms", self.max_terms, 3, virtual.MAX_TERMS)
        limits, budget = self._limits(n_terms - 1), self._budget(PAPER_EVALUATIONS)
        else_weight = checked_else_weight(self.else_weight, PAPER_ELSE_WEIGHT)
        size, seed = self._archive_size(PAPER_ARCHIVE), settings.generator(self.random_state)
        data = self._training_set(X, y, sample_weight)
        problem = WordProblem.of(pose(data, limits, Vocabulary("range"), seed), else_weight)
        self._evolve(
            problem,
            problem.constant_system(),
            lambda: VirtualPaes(problem, size, counts_warp, seed),
            budget,
        )
        return self


class VirtualPaes(PaesSearcher):
    """Over the chromosome of `virtual.py`."""

    def __init__(
        self, problem: WordProblem, archive_size: int, counts_warp: bool, seed: np.random.Generator
    ) -> None:
        space = problem.space
        super().__init__(problem, new_state(space, archive_size, 1, virtual.WARP), seed)
        self._context = virtual.Context(
            new_scorer(problem.sample, space, problem.else_weight),
            Rates(),
            new_random(seed),
            virtual.label_space(space),
            empty_chromosome(space),
            counts_warp,
        )

    def advance(self, evaluations: int, start: float, stop: float) -> None:
        if not _evolve(evaluations, self._state, self._context):
            raise too_few_rules(self.problem.space)

    def anew(self, problem: WordProblem, seed: np.random.Generator) -> PaesSearcher:
        return VirtualPaes(problem, self._size, self._context.counts_warp, seed)

    def costs(self, chromosome: Chromosome) -> dict[str, float]:
        virtual.express(chromosome, self._context)
        return {OBJECTIVES[self._context.counts_warp]: virtual.cost(chromosome, self._context)}

    def system(self, chromosome: Chromosome) -> RuleSystem:
        def lexicon(variable: int) -> dict[int, Triangle]:
            k, shift = chromosome.partitions[variable].item()
            shift, steps = shift.astype(float), self._context.labels.max_k
            shares = [virtual.core_share(shift, word / k, steps) for word in range(k + 1)]
            cores = self.problem.axes[variable].at(shares).tolist()
            return dict(enumerate(partition(words_for(k + 1), cores)))

        virtual.express(chromosome, self._context)
        return self.problem.system(self._context.real, lexicon)


_loop, _ = paes_loop(
    virtual.randomise, virtual.cross, virtual.mutate, virtual.finish, virtual.leaver
)


@kernel
def _evolve(evaluations: int, state: State, context: virtual.Context) -> bool:
    return _loop(evaluations, state, context, None)
