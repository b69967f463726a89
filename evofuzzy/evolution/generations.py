"""The generational loop for several objectives: ask for children, score them, tell the scores."""

import math
from typing import Any, Protocol

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.evolution.breeder import Breeder, Genomes
from evofuzzy.evolution.pymoo import PymooAlgorithm
from evofuzzy.evolution.survival import SURVIVALS, Scores, Survival
from evofuzzy.evolution.threads import Threaded


class Algorithm(Protocol):
    def ask(self) -> Genomes:
        """The next generation."""

    def tell(self, scores: Scores) -> None:
        """The scores of all that generation."""

    def best(self, scores: Scores) -> tuple[Genomes, Scores]:
        """What the search has found, if it ends with these first scores of a generation."""


class Generations:
    """A `Sliced` search that makes exactly the evaluations it is given, even within a generation.

    `algorithm` is "nsga2", "spea2" or a pymoo algorithm, and `first` its first generation. Some of
    pymoo's pace themselves by the `evaluations` that are planned.
    """

    def __init__(
        self,
        algorithm: Any,
        breeder: Breeder,
        first: Genomes,
        seed: np.random.Generator,
        *,
        evaluations: float = math.inf,
        longest_slice: int = 1,
        n_jobs: int = 1,
    ) -> None:
        self._algorithm: Algorithm = (
            _Tournaments(SURVIVALS[algorithm], breeder, first, seed)
            if isinstance(algorithm, str)
            else PymooAlgorithm(algorithm, breeder, first, seed, evaluations)
        )
        self._score, self.longest_slice = Threaded(breeder.objectives, n_jobs), longest_slice
        self._children, self._scores = self._algorithm.ask(), np.empty((0, breeder.n_obj))
        self._lowest_error = math.inf

    def advance(self, evaluations: int, start: float = 0.0, stop: float = 1.0) -> None:
        while evaluations:
            if len(self._scores) == len(self._children):
                self._algorithm.tell(self._scores)
                self._children, self._scores = self._algorithm.ask(), self._scores[:0]
            scores = self._score(self._children[len(self._scores) :][:evaluations])
            if not np.isfinite(scores).all():
                raise InputError("an objective came to NaN or infinity, which has no rank")
            self._scores = np.concatenate([self._scores, scores])
            self._lowest_error = min(self._lowest_error, float(scores[:, 0].min()))
            evaluations -= len(scores)

    def lowest_error(self) -> float:
        return self._lowest_error

    def best(self) -> tuple[Genomes, Scores]:
        """The last population and its scores. Some of it may be dominated."""
        return self._algorithm.best(self._scores)


class _Tournaments:
    """Parents win a tournament of two, and then compete with their children to survive."""

    def __init__(
        self, survival: Survival, breeder: Breeder, first: Genomes, seed: np.random.Generator
    ) -> None:
        self._survival, self._breeder, self._seed = survival, breeder, seed
        self._size, self._children = len(first), first
        self._genomes, self._scores = first[:0], np.empty((0, breeder.n_obj))

    def ask(self) -> Genomes:
        if len(self._genomes):
            parents = self._genomes[tournament_winners(self._size, self._seed)]
            crossed = self._breeder.crossed(parents, self._seed)
            self._children = self._breeder.mutated(crossed[: self._size], self._seed)
        return self._children

    def tell(self, scores: Scores) -> None:
        self._genomes, self._scores = self.best(scores)

    def best(self, scores: Scores) -> tuple[Genomes, Scores]:
        if not len(scores):
            return self._genomes, self._scores
        scores = np.concatenate([self._scores, scores])
        kept = self._survival(scores, self._size, self._seed)
        return np.concatenate([self._genomes, self._children])[kept], scores[kept]


def tournament_winners(size: int, seed: np.random.Generator) -> Any:
    """An even number of places in a population that lies best first. Each member plays twice."""
    players = seed.random((2 + size % 2, size)).argsort().ravel()[: 2 * (size + size % 2)]
    return np.minimum(players[::2], players[1::2])
