"""Genetic algorithms on DEAP, over genomes of numbers in [0, 1] of which some are bits.

DEAP selects and keeps the best. Its stock variation draws from the global generator, one
individual at a time, so a whole generation is varied here from a generator that is passed in.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from deap import base, tools
from numpy.typing import NDArray

Genomes = NDArray[np.float64]

ALGORITHMS = ("elitist", "simple")
CROSSOVER = 0.8
ELITES = 2


class _Lowest(base.Fitness):  # type: ignore[misc]
    weights = (-1.0,)


class _TradeOff(base.Fitness):  # type: ignore[misc]
    weights = (-1.0, -1.0)


@dataclass(eq=False)
class _Individual:
    genes: Genomes
    fitness: Any


@dataclass(frozen=True)
class Genetics:
    """`score` takes a generation and returns a loss for each genome, or a row of two."""

    score: Callable[[Genomes], NDArray[np.float64]]
    is_bit: NDArray[np.bool_]
    seed: np.random.Generator
    report: Callable[[float], None] = lambda done: None

    def minimise(self, first: Genomes, evaluations: int, algorithm: str = "elitist") -> Genomes:
        """The best genome. The "simple" algorithm uses roulette selection and one-point crossover.

        The "elitist" one uses tournaments and uniform crossover, and parents compete with children.
        """
        simple, size = algorithm == "simple", len(first)

        def survivors(parents: list[_Individual], children: list[_Individual]) -> Any:
            kept = tools.selBest(parents, ELITES) if simple else parents
            return tools.selBest(kept + children, size)

        return self._evolve(first, evaluations, survivors, simple=simple)[0].genes

    def trade_off(self, first: Genomes, evaluations: int) -> list[Genomes]:
        """NSGA-II. Returns a genome for each point of the last generation's front."""

        def survivors(parents: list[_Individual], children: list[_Individual]) -> Any:
            distinct = {each.fitness.values: each for each in parents + children}
            return tools.selNSGA2(list(distinct.values()), len(first), nd="log")

        last = self._evolve(first, evaluations, survivors, simple=False)
        return [each.genes for each in tools.sortNondominated(last, len(last), True)[0]]

    def _evolve(
        self, first: Genomes, evaluations: int, survivors: Callable[..., Any], *, simple: bool
    ) -> list[_Individual]:
        """Survivors come best first."""
        population: list[_Individual] = survivors([], self._scored(first[:evaluations]))
        for spent in range(len(first), evaluations, len(first)):
            count = min(len(first), evaluations - spent)
            genes = np.array([each.genes for each in population])
            mothers, fathers = genes[self._parents(population, (2, count), roulette=simple)]
            children = self._mutated(self._crossed(mothers, fathers, one_point=simple))
            population = survivors(population, self._scored(children))
            self.report((spent + count) / evaluations)
        return population

    def _scored(self, genomes: Genomes) -> list[_Individual]:
        scores = self.score(genomes).reshape(len(genomes), -1)
        kind = _Lowest if scores.shape[1] == 1 else _TradeOff
        return [
            _Individual(g, kind(tuple(s))) for g, s in zip(genomes, scores.tolist(), strict=True)
        ]

    def _parents(self, ranked: list[_Individual], shape: tuple[int, int], *, roulette: bool) -> Any:
        if not roulette:
            return self.seed.integers(len(ranked), size=(2, *shape)).min(axis=0)
        losses = np.array([each.fitness.values[0] for each in ranked])
        merit = (losses.max() - losses) / (np.ptp(losses) or 1) + 0.01
        return self.seed.choice(len(ranked), shape, p=merit / merit.sum())

    def _crossed(self, mothers: Genomes, fathers: Genomes, *, one_point: bool) -> Genomes:
        count, length = mothers.shape
        if one_point:
            from_father = np.arange(length) > self.seed.integers(length, size=(count, 1))
        else:
            from_father = self.seed.random((count, length)) < 0.5
        return np.where(from_father & (self.seed.random((count, 1)) < CROSSOVER), fathers, mothers)

    def _mutated(self, genomes: Genomes) -> Genomes:
        """One or two genes a genome, on average: a bit flips, and a number takes a random step."""
        hit = self.seed.random(genomes.shape) < min(1.5 / genomes.shape[1], 0.5)
        sizes = 10 ** self.seed.uniform(-1.7, -0.3, genomes.shape)
        stepped = np.clip(genomes + sizes * self.seed.normal(size=genomes.shape), 0, 1)
        return np.where(hit, np.where(self.is_bit, 1 - genomes, stepped), genomes)
