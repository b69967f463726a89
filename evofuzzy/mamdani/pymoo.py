"""The hedge chromosome as a pymoo problem with its operators, for any pymoo algorithm to search.

A genome is a row of bytes. Each operator, and the evaluation, is one compiled call a generation.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pymoo.core.sampling import Sampling

from evofuzzy.estimator.selection import front_of
from evofuzzy.evolution.breeder import Breeder, OwnCrossover, OwnMutation
from evofuzzy.evolution.budget import Budget
from evofuzzy.evolution.chance import new_random
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.chromosome import (
    PARTITION,
    RULE,
    Chromosome,
    Population,
    complexity,
    empty_population,
    member,
)
from evofuzzy.hedge.problem import too_few_rules
from evofuzzy.hedge.repair import repair
from evofuzzy.jit import compiled, inlined, kernel
from evofuzzy.mamdani.operators import Context, cross, mutate, randomise
from evofuzzy.mamdani.paes import HedgePaes
from evofuzzy.mamdani.problem import PAPER_ARCHIVE, PAPER_EVALUATIONS, WordProblem
from evofuzzy.mamdani.scoring import Scorer, new_scorer, score
from evofuzzy.mamdani.variation import Rates

Genomes = NDArray[np.uint8]
Spans = tuple[tuple[int, int], ...]
"""The bytes of each part of a genome: a chromosome's, then whether its rules were just crossed."""

HedgeCrossover, HedgeMutation = OwnCrossover, OwnMutation

_ATTEMPTS = 1000


class HedgeProblem(Breeder):
    """Minimise half MSE and complexity. Make one from `HedgeRegressor(...).problem(X, y)`.

    For more objectives, pass `n_obj` and override `objectives`.
    """

    def __init__(self, problem: WordProblem, n_obj: int = 2, rates: Rates = Rates()) -> None:  # noqa: B008
        self.problem, self.rates = problem, Rates(*map(float, rates))
        self.scorer = self._new_scorer()
        self._idle_scorers = [self._new_scorer()]
        parts = empty_population(problem.space, 0)._asdict().items()
        fields = [(name, part.dtype, part.shape[1:]) for name, part in parts]
        self._genome = np.dtype([*fields, ("rules_crossed", "?")], align=True)
        layout: Any = self._genome.fields
        self._spans = tuple((start, start + part.itemsize) for part, start in layout.values())
        super().__init__(n_var=self._genome.itemsize, n_obj=n_obj, vtype=np.uint8)

    def objectives(self, genomes: Genomes) -> NDArray[np.float64]:
        """A row of half MSE and complexity for each genome."""
        scores = np.empty((len(genomes), 2))
        try:
            scorer = self._idle_scorers.pop()
        except IndexError:  # other threads have them all
            scorer = self._new_scorer()
        _score_all(self._rows(genomes), self._spans, scorer, scores)
        self._idle_scorers.append(scorer)
        scores[:, 0] *= self.problem.half_mse(1.0)
        return scores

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
        records = self._rows(genomes).reshape(-1).view(self._genome)
        parts = (records[name].copy() for name in Population._fields)
        return Population(*parts), records["rules_crossed"].copy()

    def pack(self, population: Population, rules_crossed: Any = False) -> Genomes:
        records = np.zeros(len(population.rules), self._genome)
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
        children = self._rows(parents).copy()
        _cross_all(children, self._spans, self._context(random_state))
        return children

    def mutated(self, genomes: Genomes, random_state: Any) -> Genomes:
        """Mutation of each part, then repair."""
        children = self._rows(genomes).copy()
        if not _mutate_all(children, self._spans, self._context(random_state)):
            raise too_few_rules(self.problem.space)
        return children

    def _rows(self, genomes: Genomes) -> Genomes:
        return np.ascontiguousarray(genomes, np.uint8).reshape(-1, self.n_var)

    def _context(self, random_state: Any) -> Context:
        return Context(self.scorer, self.rates, new_random(np.random.default_rng(random_state)))

    def _new_scorer(self) -> Scorer:
        """It holds scratch space, which threads cannot share."""
        return new_scorer(self.problem.sample, self.problem.space, self.problem.else_weight)


class HedgeSampling(Sampling):  # type: ignore[misc]
    def __init__(self, starts: Sequence[Chromosome] = ()) -> None:
        super().__init__()
        self.starts = starts

    def _do(
        self, problem: HedgeProblem, n_samples: int, *_: Any, random_state: Any = None, **__: Any
    ) -> Genomes:
        return problem.founders(n_samples, self.starts, random_state)


@inlined
def _chromosome(genome: Genomes, spans: Spans) -> Chromosome:
    """A view of the bytes. To unpack a generation would take longer than to score it."""
    partitions, rules, n_rules, _ = spans
    return Chromosome(
        genome[partitions[0] : partitions[1]].view(PARTITION),
        genome[rules[0] : rules[1]].view(RULE),
        genome[n_rules[0] : n_rules[1]].view(np.int64),
    )


@kernel
def _score_all(genomes: Genomes, spans: Spans, scorer: Scorer, scores: NDArray[np.float64]) -> None:
    for slot in range(len(scores)):
        chromosome = _chromosome(genomes[slot], spans)
        scores[slot, 0], scores[slot, 1] = score(chromosome, scorer), complexity(chromosome)


@kernel
def _randomise_all(population: Population, context: Context) -> bool:
    valid = True
    for slot in range(len(population.rules)):
        valid = valid and _found(member(population, slot), context)
    return valid


@kernel
def _cross_all(genomes: Genomes, spans: Spans, context: Context) -> None:
    half, rules_crossed = len(genomes) // 2, spans[-1][0]
    for slot in range(half):
        a, b = genomes[slot], genomes[half + slot]
        crossed = cross(_chromosome(a, spans), _chromosome(b, spans), context)
        a[rules_crossed] = b[rules_crossed] = crossed


@kernel
def _mutate_all(genomes: Genomes, spans: Spans, context: Context) -> bool:
    valid, rules_crossed = True, spans[-1][0]
    for slot in range(len(genomes)):
        child = _chromosome(genomes[slot], spans)
        mutate(child, genomes[slot, rules_crossed] != 0, context)
        genomes[slot, rules_crossed] = False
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
