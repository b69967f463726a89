"""The Pareto archive together with the chromosomes that it scores."""

from typing import NamedTuple

from evofuzzy.evolution.archive import REFUSED, Archive, admit, empty_archive
from evofuzzy.evolution.chance import Random
from evofuzzy.jit import inlined
from evofuzzy.mamdani.chromosome import (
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


def empty_elite(space: Space, capacity: int) -> Elite:
    archive = empty_archive(capacity)
    return Elite(archive, empty_population(space, len(archive.entries)))


@inlined
def offer(elite: Elite, chromosome: Chromosome, cost: float, error: float, random: Random) -> None:
    slot = admit(elite.archive, float(cost), error, random)
    if slot != REFUSED:
        copy_chromosome(chromosome, member(elite.population, slot))
