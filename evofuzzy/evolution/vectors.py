"""NSGA-II over genomes of numbers in [0, 1], of which some are bits."""

import moocore
import numpy as np
from numpy.typing import NDArray

from evofuzzy.evolution.breeder import Breeder, Genomes
from evofuzzy.evolution.generations import Generations
from evofuzzy.evolution.single_objective import CROSSOVER, LOG_STEPS, MUTATIONS
from evofuzzy.evolution.survival import Scores
from evofuzzy.evolution.threads import Score


class Vectors(Breeder):
    """`score` gives an error and a complexity for each genome."""

    def __init__(
        self, score: Score, is_bit: NDArray[np.bool_], crossover: float = CROSSOVER
    ) -> None:
        super().__init__(n_var=len(is_bit), n_obj=2)
        self._score, self._is_bit, self._crossover = score, is_bit, crossover

    def front(
        self, first: Genomes, evaluations: int, seed: np.random.Generator, n_jobs: int = 1
    ) -> Genomes:
        """A genome for each point of the last front, the lowest error first."""
        search = Generations("nsga2", self, first, seed, n_jobs=n_jobs)
        search.advance(evaluations)
        genomes, scores = search.best()
        places = np.flatnonzero(moocore.is_nondominated(scores))
        return np.asarray(genomes[places[scores[places, 0].argsort(kind="stable")]])

    def objectives(self, genomes: Genomes) -> Scores:
        return self._score(genomes)

    def crossed(self, parents: Genomes, seed: np.random.Generator) -> Genomes:
        """Uniform crossover, drawn anew for each child."""
        mates = np.roll(parents, len(parents) // 2, axis=0)
        crosses = seed.random((len(parents), 1)) < self._crossover
        return np.where(crosses & (seed.random(parents.shape) < 0.5), mates, parents)

    def mutated(self, genomes: Genomes, seed: np.random.Generator) -> Genomes:
        """A bit flips, and a number takes a random step. One always does, or copies of the front
        would crowd out the rest."""
        hit = seed.random(genomes.shape) < (MUTATIONS - 1) / self.n_var
        hit[np.arange(len(hit)), seed.integers(self.n_var, size=len(hit))] = True
        steps = seed.normal(0, 10 ** seed.uniform(*LOG_STEPS, genomes.shape))
        changed = np.where(self._is_bit, 1 - genomes, np.clip(genomes + steps, 0, 1))
        return np.where(hit, changed, genomes)
