"""NSGA-II and SPEA2 on an exact budget.

pymoo ranks each generation and decides who survives. Its own loop makes an object of every child,
which costs twenty times as much as scoring one, so genomes stay in one array here.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from pymoo.algorithms.moo.spea2 import SPEA2Survival
from pymoo.core.population import Population
from pymoo.operators.survival.rank_and_crowding import RankAndCrowding

Genomes = NDArray[Any]
Table = NDArray[np.float64]


class Breeder(Protocol):
    """An unconstrained pymoo problem that can also make its genomes."""

    def objectives(self, genomes: Genomes) -> Table: ...

    def children(self, parents: Genomes, seed: np.random.Generator) -> Genomes:
        """One for each parent. The first half mates with the second."""


class Generations:
    """A `Search` whose first objective is the error. The last generation is cut to the budget."""

    def __init__(
        self,
        algorithm: str,
        problem: Breeder,
        first: Genomes,
        seed: np.random.Generator,
        longest_slice: int,
    ) -> None:
        survival, self._beats = _ALGORITHMS[algorithm]
        self._survival, self._problem, self._seed = survival(), problem, seed
        self._first, self._credit, self.longest_slice = first, 0, longest_slice
        self._places = Population.new(place=np.arange(2 * len(first)))
        self._ranked = self._places[:0]
        self.genomes, self._scores = first[:0], problem.objectives(first[:0])

    def advance(self, evaluations: int, start: float, stop: float) -> None:
        self._credit += evaluations
        while self._credit >= len(self._first) or (self._credit and stop == 1):
            children = (self._bred() if len(self.genomes) else self._first)[: self._credit]
            self._admit(children)
            self._credit -= len(children)

    def lowest_error(self) -> float:
        return float(self._scores[:, 0].min(initial=np.inf))

    def _bred(self) -> Genomes:
        """Parents win a tournament of two, and each survivor plays twice."""
        size = len(self.genomes)
        rounds = np.concatenate([self._seed.permutation(size) for _ in range(3)])
        a, b = rounds[: 2 * (size + size % 2)].reshape(-1, 2).T
        winners = np.where(self._beats(self._ranked, self._scores, a, b), a, b)
        return self._problem.children(self.genomes[winners], self._seed)[:size]

    def _admit(self, children: Genomes) -> None:
        scores = np.concatenate([self._scores, self._problem.objectives(children)])
        rivals = self._places[: len(scores)]
        for rival, own in zip(rivals, scores, strict=True):
            rival.F = own
        with np.errstate(invalid="ignore"):  # SPEA2 divides by a range of 0 if all tie
            self._ranked = self._survival.do(
                self._problem, rivals, n_survive=len(self._first), random_state=self._seed
            )
        kept = _noted(self._ranked, "place")
        self.genomes, self._scores = np.concatenate([self.genomes, children])[kept], scores[kept]


def dominates_or_is_lonelier(ranked: Population, scores: Table, a: Any, b: Any) -> Any:
    better, worse = (scores[a] < scores[b]).any(axis=1), (scores[a] > scores[b]).any(axis=1)
    crowding = _noted(ranked, "crowding")
    return np.where(better != worse, better, crowding[a] >= crowding[b])


def is_fitter(ranked: Population, scores: Table, a: Any, b: Any) -> Any:
    fitness = _noted(ranked, "SPEA_F")
    return fitness[a] <= fitness[b]


def _noted(population: Population, key: str) -> NDArray[Any]:
    return np.array([each.data[key] for each in population])


_ALGORITHMS: dict[str, tuple[Callable[[], Any], Callable[..., Any]]] = {
    "nsga2": (RankAndCrowding, dominates_or_is_lonelier),
    "spea2": (lambda: SPEA2Survival(normalize=True), is_fitter),
}
