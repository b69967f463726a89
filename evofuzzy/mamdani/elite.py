"""The Pareto archive together with the chromosomes that it scores."""

from typing import Any, NamedTuple

import numpy as np

from evofuzzy.evolution.archive import REFUSED, Archive, admit, empty_archive
from evofuzzy.evolution.chance import Random
from evofuzzy.jit import kernel
from evofuzzy.mamdani.chromosome import (
    PARTITION,
    Chromosome,
    Population,
    Space,
    copy_chromosome,
    empty_population,
    member,
)


class Elite(NamedTuple):
    archive: Archive
    population: Population

    def chromosomes(self) -> list[Chromosome]:
        """Simplest first."""
        return [self.population.copy_of(slot) for slot in self.archive.members["slot"]]

    def lowest_error(self) -> float:
        return float(self.archive.members["error"].min(initial=np.inf))

    def best(self, price: float) -> tuple[float, Chromosome]:
        """The lowest value of log(error) + price × cost, and the member that has it."""
        members = self.archive.members
        scores = np.log(members["error"] + 1e-300) + price * members["cost"]
        return float(scores.min()), self.population.copy_of(members["slot"][scores.argmin()])

    def within(self, cost: float) -> Chromosome:
        """The most accurate member that costs no more, or else the cheapest."""
        members = self.archive.members
        place = max(int(np.count_nonzero(members["cost"] <= cost)) - 1, 0)
        return self.population.copy_of(members["slot"][place])


def empty_elite(space: Space, capacity: int, partition: np.dtype[Any] = PARTITION) -> Elite:
    archive = empty_archive(capacity)
    return Elite(archive, empty_population(space, len(archive.entries), partition))


@kernel
def offer(elite: Elite, chromosome: Chromosome, cost: float, error: float, random: Random) -> None:
    slot = admit(elite.archive, cost, error, random)
    if slot != REFUSED:
        copy_chromosome(chromosome, member(elite.population, slot))
