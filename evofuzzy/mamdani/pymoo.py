"""The hedge chromosome as a pymoo problem with its operators, for any pymoo algorithm to search.

A genome is a row of bytes. Each operator, and the evaluation, is one compiled call a generation.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pymoo.core.crossover import Crossover
from pymoo.core.mutation import Mutation
from pymoo.core.problem import Problem as PymooProblem
from pymoo.core.sampling import Sampling

from evofuzzy.estimator.selection import front_of
from evofuzzy.evolution.budget import Budget
from evofuzzy.evolution.chance import new_random
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.chromosome import (
    Chromosome,
    Population,
    complexity,
    empty_population,
    member,
)
from evofuzzy.hedge.problem import too_few_rules
from evofuzzy.hedge.repair import repair
from evofuzzy.jit import compiled, kernel
from evofuzzy.mamdani.operators import Context, cross, mutate, randomise
from evofuzzy.mamdani.paes import HedgePaes
from evofuzzy.mamdani.problem import PAPER_ARCHIVE, PAPER_EVALUATIONS, WordProblem
from evofuzzy.mamdani.scoring import Scorer, new_scorer, score
from evofuzzy.mamdani.variation import Rates

Genomes = NDArray[np.uint8]

_ATTEMPTS = 1000


class HedgeProblem(PymooProblem):  # type: ignore[misc]
    """Minimise half MSE and complexity. Make one from `HedgeRegressor(...).problem(X, y)`.

    For more objectives, pass `n_obj` and override `objectives`.
    """

    def __init__(self, problem: WordProblem, n_obj: int = 2, rates: Rates = Rates()) -> None:  # noqa: B008
        self.problem, self.rates = problem, Rates(*map(float, rates))
        self.scorer = new_scorer(problem.sample, problem.space, problem.else_weight)
        parts = empty_population(problem.space, 0)._asdict().items()
        fields = [(name, part.dtype, part.shape[1:]) for name, part in parts]
        self._genome = np.dtype([*fields, ("rules_crossed", "?")])
        super().__init__(n_var=self._genome.itemsize, n_obj=n_obj, vtype=np.uint8)

    def objectives(self, genomes: Genomes) -> NDArray[np.float64]:
        """A row of half MSE and complexity for each genome."""
        scores = np.empty((len(genomes), 2))
        _score_all(self.unpack(genomes)[0], self.scorer, scores)
        return scores * [self.problem.half_mse(1.0), 1.0]

    def systems(self, genomes: Genomes) -> list[RuleSystem]:
        return [self.problem.system(chromosome) for chromosome in self.chromosomes(genomes)]

    def front(self, genomes: Genomes) -> Front:
        """The genomes' systems that are non-dominated in error and complexity.

        Your search cannot be run again from here, so fold runs of PAES give the held-out errors.
        """
        stand_in = HedgePaes(self.problem, PAPER_ARCHIVE, [], np.random.default_rng(0))
        held_out = stand_in.held_out(Budget(PAPER_EVALUATIONS))
        constant = self.problem.constant_system() if self.problem.space.min_rules == 1 else None
        return front_of(self.systems(genomes), self.problem.data, held_out, constant)

    def chromosomes(self, genomes: Genomes) -> list[Chromosome]:
        population = self.unpack(genomes)[0]
        return [population.copy_of(slot) for slot in range(len(population.rules))]

    def unpack(self, genomes: Genomes) -> tuple[Population, NDArray[np.bool_]]:
        """Copies of the chromosomes, and whether the rules of each were just crossed."""
        records = np.ascontiguousarray(genomes, np.uint8).reshape(-1).view(self._genome)
        parts = (records[name].copy() for name in Population._fields)
        return Population(*parts), records["rules_crossed"].copy()

    def pack(self, population: Population, rules_crossed: Any = False) -> Genomes:
        records = np.empty(len(population.rules), self._genome)
        for name, part in {**population._asdict(), "rules_crossed": rules_crossed}.items():
            records[name] = part
        return records.view(np.uint8).reshape(-1, self.n_var)

    def founders(self, count: int, starts: Sequence[Chromosome], random_state: Any) -> Genomes:
        """Random partitions with rules made from training rows, after any given chromosomes."""
        population = empty_population(self.problem.space, count)
        if not _randomise_all(population, self._context(random_state)):
            raise too_few_rules(self.problem.space)
        for slot, start in enumerate(starts[-count:]):
            for part, given in zip(population, start, strict=True):
                part[slot] = given
        return self.pack(population)

    def crossed(self, parents: Genomes, random_state: Any) -> Genomes:
        """One-point crossover of each part. The first half mates with the second."""
        population, rules_crossed = self.unpack(parents)
        _cross_all(population, rules_crossed, self._context(random_state))
        return self.pack(population, rules_crossed).reshape(parents.shape)

    def mutated(self, genomes: Genomes, random_state: Any) -> Genomes:
        """Mutation of each part, then repair."""
        population, rules_crossed = self.unpack(genomes)
        if not _mutate_all(population, rules_crossed, self._context(random_state)):
            raise too_few_rules(self.problem.space)
        return self.pack(population)

    def children(self, parents: Genomes, seed: np.random.Generator) -> Genomes:
        return self.mutated(self.crossed(parents, seed), seed)

    def _context(self, random_state: Any) -> Context:
        return Context(self.scorer, self.rates, new_random(np.random.default_rng(random_state)))

    def _evaluate(self, x: Genomes, out: dict[str, Any], *_: Any, **__: Any) -> None:
        out["F"] = self.objectives(x)


class HedgeSampling(Sampling):  # type: ignore[misc]
    def __init__(self, starts: Sequence[Chromosome] = ()) -> None:
        super().__init__()
        self.starts = starts

    def _do(
        self, problem: HedgeProblem, n_samples: int, *_: Any, random_state: Any = None, **__: Any
    ) -> Genomes:
        return problem.founders(n_samples, self.starts, random_state)


class HedgeCrossover(Crossover):  # type: ignore[misc]
    """`HedgeMutation` must follow it, and repairs."""

    def __init__(self) -> None:
        super().__init__(n_parents=2, n_offsprings=2, prob=1.0)

    def _do(
        self, problem: HedgeProblem, X: Genomes, *_: Any, random_state: Any = None, **__: Any
    ) -> Genomes:
        return problem.crossed(X, random_state)


class HedgeMutation(Mutation):  # type: ignore[misc]
    def _do(
        self, problem: HedgeProblem, X: Genomes, *_: Any, random_state: Any = None, **__: Any
    ) -> Genomes:
        return problem.mutated(X, random_state)


@kernel
def _score_all(population: Population, scorer: Scorer, scores: NDArray[np.float64]) -> None:
    for slot in range(len(scores)):
        scores[slot, 0] = score(member(population, slot), scorer)
        scores[slot, 1] = complexity(member(population, slot))


@kernel
def _randomise_all(population: Population, context: Context) -> bool:
    valid = True
    for slot in range(len(population.rules)):
        valid = valid and _found(member(population, slot), context)
    return valid


@kernel
def _cross_all(population: Population, rules_crossed: NDArray[np.bool_], context: Context) -> None:
    half = len(rules_crossed) // 2
    for slot in range(half):
        crossed = cross(member(population, slot), member(population, half + slot), context)
        rules_crossed[slot] = rules_crossed[half + slot] = crossed


@kernel
def _mutate_all(population: Population, rules_crossed: NDArray[np.bool_], context: Context) -> bool:
    valid = True
    for slot in range(len(rules_crossed)):
        child = member(population, slot)
        mutate(child, rules_crossed[slot], context)
        valid = valid and (repair(child, context.scorer.space) or _found(child, context))
    return valid


@compiled
def _found(child: Chromosome, context: Context) -> bool:
    """Draw random chromosomes until one is valid."""
    for _ in range(_ATTEMPTS):
        randomise(child, context)
        if repair(child, context.scorer.space):
            return True
    return False
