"""The Pareto archive together with the chromosomes that it scores."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evofuzzy.evolution.archive import REFUSED, Archive, admit, empty_archive
from evofuzzy.evolution.chance import Random
from evofuzzy.hedge.chromosome import (
    PARTITION,
    Chromosome,
    Population,
    Space,
    copy_chromosome,
    empty_population,
    member,
)
from evofuzzy.jit import kernel

Slots: TypeAlias = NDArray[np.int64]


class Elite(NamedTuple):
    archive: Archive
    population: Population

    @property
    def slots(self) -> Slots:
        """Simplest first."""
        return self.archive.members["slot"].copy()

    def chromosomes(self) -> list[Chromosome]:
        return [self.population.copy_of(slot) for slot in self.slots]

    def lowest_error(self) -> float:
        return float(self.archive.members["error"].min(initial=np.inf))

    def slot_within(self, cost: float) -> int:
        """That of the most accurate member that costs no more, or else of the cheapest."""
        place = max(int(self.archive.members["cost"].searchsorted(cost, "right")) - 1, 0)
        return int(self.archive.entries["slot"][place])

    def within(self, cost: float) -> Chromosome:
        return self.population.copy_of(self.slot_within(cost))

    def rules_within(self, cost: float) -> NDArray[Any]:
        slot = self.slot_within(cost)
        return self.population.rules[slot, : self.population.n_rules[slot, 0]]


def empty_elite(
    space: Space, capacity: int, n_costs: int = 1, partition: np.dtype[Any] = PARTITION
) -> Elite:
    archive = empty_archive(capacity, n_costs)
    return Elite(archive, empty_population(space, len(archive.entries), partition))


@kernel
def offer(elite: Elite, chromosome: Chromosome, cost: float, error: float, random: Random) -> None:
    slot = admit(elite.archive, cost, error, random)
    if slot != REFUSED:
        copy_chromosome(chromosome, member(elite.population, slot))


@kernel
def merge(source: Elite, target: Elite, random: Random) -> None:
    """Both must have scored their members on the same rows."""
    for place in range(source.archive.size[0]):
        entry = source.archive.entries[place]
        offer(target, member(source.population, entry.slot), entry.cost, entry.error, random)
