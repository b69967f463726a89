"""Genetic algorithms for one objective, on DEAP, over bits or over numbers in [0, 1]."""

import random
from collections.abc import Iterable
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
from deap import algorithms, base, tools
from numpy.typing import NDArray

from evofuzzy.evolution.threads import Score, Threaded

Genomes = NDArray[np.float64]

ALGORITHMS = ("elitist", "simple")
CROSSOVER = 0.8
ELITES = 2
MUTATIONS = 1.5
"""Genes a genome, on average."""
LOG_STEPS = -1.7, -0.3
"""The size of a number's mutation lies between these powers of ten."""


class _Lowest(base.Fitness):  # type: ignore[misc]
    weights = (-1.0,)


class _Highest(base.Fitness):  # type: ignore[misc]
    weights = (1.0,)


class _Individual(list[float]):
    def __init__(self, genes: Iterable[float]) -> None:
        super().__init__(genes)
        self.fitness = _Lowest()
        self.merit: Any = None


def minimise(
    score: Score,
    first: Genomes,
    evaluations: int,
    seed: np.random.Generator,
    *,
    binary: bool = False,
    algorithm: str = "elitist",
    n_jobs: int = 1,
) -> Genomes:
    """The best genome. `score` takes a generation, and returns a loss for each genome.

    The "elitist" algorithm has tournaments and uniform crossover, and parents compete with their
    children. The "simple" one has roulette selection and one-point crossover, and keeps two elites.
    """
    size, simple = len(first), algorithm == "simple"
    toolbox = _toolbox(first.shape[1], seed, binary=binary, simple=simple)
    losses = Threaded(score, n_jobs)

    def scored(genomes: Genomes) -> list[_Individual]:
        individuals = list(map(_Individual, genomes.tolist()))
        for individual, loss in zip(individuals, losses(genomes).tolist(), strict=True):
            individual.fitness.values = (loss,)
        return individuals

    population = scored(first[:evaluations])
    for spent in range(size, evaluations, size):
        parents = toolbox.select(population, min(size, evaluations - spent))
        children = scored(np.clip(toolbox.vary(parents), 0, 1))
        kept = tools.selBest(population, ELITES) if simple else population
        population = tools.selBest(kept + children, size)
    return np.array(tools.selBest(population, 1)[0])


def _toolbox(length: int, seed: np.random.Generator, *, binary: bool, simple: bool) -> Any:
    generator, toolbox = random.Random(int(seed.integers(2**63))), base.Toolbox()
    selection, crossover, mutation, variation = (
        _drawing_from(generator, module)
        for module in (tools.selection, tools.crossover, tools.mutation, algorithms)
    )

    def roulette(population: list[_Individual], count: int) -> Any:
        """The wheel needs a positive merit, which here is the lead over the worst."""
        losses = np.array([each.fitness.values[0] for each in population])
        merits = (losses.max() - losses) / (np.ptp(losses) or 1) + 0.01
        for individual, merit in zip(population, merits.tolist(), strict=True):
            individual.merit = _Highest((merit,))
        return selection.selRoulette(population, count, fit_attr="merit")

    def step(individual: _Individual, indpb: float) -> Any:
        return mutation.mutGaussian(individual, 0, 10 ** generator.uniform(*LOG_STEPS), indpb)

    if simple:
        toolbox.register("select", roulette)
    else:
        toolbox.register("select", selection.selTournament, tournsize=3)
    if simple and length > 1:  # one gene has no place for a cut
        toolbox.register("mate", crossover.cxOnePoint)
    else:
        toolbox.register("mate", crossover.cxUniform, indpb=0.5)
    rate = min(MUTATIONS / length, 0.5)
    toolbox.register("mutate", mutation.mutFlipBit if binary else step, indpb=rate)
    toolbox.register("clone", _Individual)
    toolbox.register("vary", variation.varAnd, toolbox=toolbox, cxpb=CROSSOVER, mutpb=1.0)
    return toolbox


def _drawing_from(generator: random.Random, module: ModuleType) -> SimpleNamespace:
    """A copy of a module's functions, in which the name `random` is this generator.

    DEAP draws from the global generator. To seed and restore that under a lock would still mix our
    numbers with those of any other thread that uses it.
    """
    names = vars(module) | {"random": generator}
    for name, function in vars(module).items():
        if isinstance(function, FunctionType) and function.__module__ == module.__name__:
            names[name] = FunctionType(function.__code__, names, name, function.__defaults__)
    return SimpleNamespace(**names)
