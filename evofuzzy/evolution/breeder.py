"""A pymoo problem that makes its own genomes, and the pymoo operators that ask it to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pymoo.core.crossover import Crossover
from pymoo.core.mutation import Mutation
from pymoo.core.problem import Problem

from evofuzzy.evolution.survival import Scores

Genomes = NDArray[Any]
"""A row for each."""


class Breeder(Problem):  # type: ignore[misc]
    """Each method takes a whole generation, and leaves it as it was."""

    def objectives(self, genomes: Genomes) -> Scores:
        """Several threads may call it at once."""
        raise NotImplementedError

    def crossed(self, parents: Genomes, seed: np.random.Generator) -> Genomes:
        """A child for each parent. The first half mates with the second."""
        raise NotImplementedError

    def mutated(self, genomes: Genomes, seed: np.random.Generator) -> Genomes:
        raise NotImplementedError

    def _evaluate(self, x: Genomes, out: dict[str, Any], *_: Any, **__: Any) -> None:
        out["F"] = self.objectives(x)


class OwnCrossover(Crossover):  # type: ignore[misc]
    """The problem's own. Its mutation must follow, since that repairs."""

    def __init__(self) -> None:
        super().__init__(n_parents=2, n_offsprings=2, prob=1.0)

    def _do(
        self, problem: Breeder, X: Genomes, *_: Any, random_state: Any = None, **__: Any
    ) -> Genomes:
        parents = X.reshape(-1, problem.n_var)
        return problem.crossed(parents, np.random.default_rng(random_state)).reshape(X.shape)


class OwnMutation(Mutation):  # type: ignore[misc]
    """The problem's own."""

    def _do(
        self, problem: Breeder, X: Genomes, *_: Any, random_state: Any = None, **__: Any
    ) -> Genomes:
        return problem.mutated(X, np.random.default_rng(random_state))
