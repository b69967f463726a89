"""(2+2)M-PAES(C) and (I), the methods that HA-(2+2)M-PAES was published against."""

from typing import Any, Self

import numpy as np

from evofuzzy.estimator import settings
from evofuzzy.estimator.selection import front_of
from evofuzzy.evolution.chance import new_random
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.hedge import words_for
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.jit import kernel
from evofuzzy.mamdani import virtual
from evofuzzy.mamdani.base import (
    PAPER_ARCHIVE,
    PAPER_ELSE_WEIGHT,
    PAPER_EVALUATIONS,
    EvolvedRegressor,
)
from evofuzzy.mamdani.chromosome import Chromosome, Population, empty_population
from evofuzzy.mamdani.elite import Elite, empty_elite
from evofuzzy.mamdani.paes import Paes, paes_loop
from evofuzzy.mamdani.problem import Problem, Wording, pose
from evofuzzy.mamdani.scoring import new_scorer
from evofuzzy.mamdani.variation import Rates

OBJECTIVES = ("complexity", "interpretability")


class MPAESRegressor(EvolvedRegressor):
    """A Pareto front of Mamdani rule systems over warped, even partitions.

    Parameters
    ----------
    objective : What is traded against error. "complexity" counts conditions. Under
        "interpretability" a condition costs up to twice as much, the more its axis is warped.
    max_terms : The number of virtual labels, and the most sets that a variable may have.

    The other parameters, and the attributes, are those of `HedgeRegressor`.
    """

    def __init__(
        self,
        *,
        objective: str = "complexity",
        max_terms: int = 7,
        min_rules: int = 1,
        max_rules: int = 30,
        max_conditions: int = 5,
        else_weight: float | None = None,
        archive_size: int | None = None,
        max_evaluations: int | None = None,
        max_time: float | None = None,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.objective = objective
        self.max_terms = max_terms
        self.min_rules = min_rules
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.else_weight = else_weight
        self.archive_size = archive_size
        self.max_evaluations = max_evaluations
        self.max_time = max_time
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        counts_warp = settings.one_of("objective", self.objective, OBJECTIVES) != "complexity"
        n_terms = settings.whole("max_terms", self.max_terms, 3, virtual.MAX_TERMS)
        limits, budget = self._limits(n_terms - 1), self._budget(PAPER_EVALUATIONS)
        else_weight, size = self._else_weight(PAPER_ELSE_WEIGHT), self._archive_size(PAPER_ARCHIVE)
        seed = settings.generator(self.random_state)
        problem = pose(self._training_set(X, y, sample_weight), limits, "range", else_weight, seed)
        self._evolve(problem, lambda: VirtualPaes(problem, size, counts_warp, seed), budget)
        return self


class VirtualPaes(Paes):
    def __init__(
        self, problem: Problem, archive_size: int, counts_warp: bool, seed: np.random.Generator
    ) -> None:
        space = problem.space
        kit = virtual.Kit(
            new_scorer(problem.sample, space, problem.else_weight),
            Rates(),
            new_random(seed),
            virtual.label_space(space),
            empty_population(space, 1).copy_of(0),
            counts_warp,
        )
        super().__init__(problem, _evolve, kit, empty_elite(space, archive_size, virtual.WARP))

    def front(self, chromosomes: list[Chromosome]) -> Front:
        costs = dict(map(self._decoded, chromosomes))
        return front_of(costs, self.problem.data, cost=costs.__getitem__)

    def _decoded(self, chromosome: Chromosome) -> tuple[RuleSystem, float]:
        def lexicon(variable: int) -> Wording:
            k, shift = chromosome.partitions[variable].item()
            shift, steps = shift.astype(float), self._kit.labels.max_k
            shares = [virtual.core_share(shift, word / k, steps) for word in range(k + 1)]
            return dict(enumerate(words_for(k + 1))), np.array(shares)

        virtual.express(chromosome, self._kit)
        return self.problem.system(self._kit.real, lexicon), virtual.cost(chromosome, self._kit)


_loop = paes_loop(virtual.randomise, virtual.cross, virtual.mutate, virtual.finish)


@kernel
def _evolve(evaluations: int, elite: Elite, children: Population, kit: virtual.Kit) -> bool:
    return _loop(evaluations, elite, children, kit)
