"""A bounded Pareto archive of an error and one or more costs (Knowles and Corne 2000).

It holds only scores. Each member owns a slot, where the caller keeps the solution.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evofuzzy.evolution.chance import Random, below
from evofuzzy.jit import compiled, inlined

ENTRY = np.dtype([("cost", "f8"), ("error", "f8"), ("slot", "i8")])
GRID = 8
"""Cells along each objective."""
MAX_COSTS = 6
"""The grid's cells are counted in one array."""
REFUSED = -1
_END = -1
"""In the place of a cell, for a member that must not leave."""

Costs: TypeAlias = NDArray[np.float64]


class Archive(NamedTuple):
    """`entries[:size[0]]` rise in their first cost. Later entries hold the free slots."""

    entries: NDArray[Any]
    size: NDArray[np.int64]
    further: NDArray[np.float64]
    """`[slot]`: the costs after the first. Without any, errors fall as the cost rises."""
    cells: NDArray[np.int64]
    crowds: NDArray[np.int32]
    """Scratch space: each entry's cell of the grid, and each cell's count."""

    @property
    def members(self) -> NDArray[Any]:
        return self.entries[: self.size[0]]


def empty_archive(capacity: int, n_costs: int = 1) -> Archive:
    """It hands out `capacity + 1` slots: a newcomer enters before the most crowded one leaves."""
    entries = np.zeros(capacity + 1, ENTRY)
    entries["slot"] = np.arange(capacity + 1)
    return Archive(
        entries,
        np.zeros(1, np.int64),
        np.zeros((capacity + 1, n_costs - 1)),
        np.zeros(capacity + 1, np.int64),
        np.zeros(GRID ** (1 + n_costs), np.int32),
    )


@inlined
def random_slot(archive: Archive, random: Random) -> int:
    return int(archive.entries[below(random, archive.size[0])].slot)


@compiled
def admit(archive: Archive, cost: float, error: float, random: Random) -> int:
    """Offer a solution with one cost. Returns the slot to keep it in, or REFUSED."""
    no_further_costs = archive.further[0]  # a kernel cannot make an empty array
    place = enter(archive, cost, no_further_costs, error)
    if place == REFUSED:
        return REFUSED
    slot: int = archive.entries[place].slot
    if is_overfull(archive):
        crowded = most_crowded(archive, place, random)
        remove(archive, crowded)
        if crowded == place:
            return REFUSED
    return slot


@inlined
def error_to_beat(archive: Archive, cost: float, further: Costs) -> float:
    """A solution of these costs is refused if its error is any higher."""
    lowest = np.inf
    for place in range(_first_above(archive, cost) - 1, -1, -1):
        entry = archive.entries[place]
        if not len(further):
            return float(entry.error)
        if _no_more(archive.further[entry.slot], further):
            lowest = min(lowest, entry.error)
    return lowest


@compiled
def enter(archive: Archive, cost: float, further: Costs, error: float) -> int:
    """Put a solution in the stead of those that it dominates. Returns its place, or REFUSED.

    It replaces a member with the same scores, so that a search can drift across a plateau.
    If the archive `is_overfull` then, the caller must `remove` a member.
    """
    limit = error_to_beat(archive, cost, further)
    if not np.isfinite(error) or error > limit:
        return REFUSED
    before = archive.size[0]
    for place in range(before - 1, -1, -1):
        entry = archive.entries[place]
        if entry.cost < cost:
            break
        if entry.error >= error and _no_more(further, archive.further[entry.slot]):
            remove(archive, place)
    if error == limit and archive.size[0] == before:  # it ties a cheaper member, and not its twin
        return REFUSED
    place = _first_above(archive, cost)
    _insert(archive, place, cost, further, error)
    return place


@inlined
def is_overfull(archive: Archive) -> bool:
    return bool(archive.size[0] == len(archive.entries))


@inlined
def remove(archive: Archive, place: int) -> None:
    entries = archive.entries
    slot = entries[place].slot
    archive.size[0] -= 1
    for index in range(place, archive.size[0]):
        entries[index] = entries[index + 1]
    entries[archive.size[0]].slot = slot


@compiled
def most_crowded(archive: Archive, newcomer: int, random: Random) -> int:
    """A member of the fullest grid cell: never an end, and the newcomer only if it is alone."""
    cells, crowds = archive.cells, archive.crowds
    _find_cells(archive)
    for cell in cells:
        if cell != _END:
            crowds[cell] += 1
    fullest, count = 0, 0
    for cell in cells:
        if cell != _END:
            if crowds[cell] > count:
                fullest, count = cell, crowds[cell]
            crowds[cell] = 0
    if count > 1 and cells[newcomer] == fullest:
        cells[newcomer], count = _END, count - 1
    place = -1
    for _ in range(1 + below(random, count)):
        place += 1
        while cells[place] != fullest:
            place += 1
    return place


@inlined
def _find_cells(archive: Archive) -> None:
    """The grid adapts: it spans the members. The best in an objective is an end, and in no cell."""
    cells = archive.cells
    for place in range(len(cells)):
        cells[place] = 0
    for objective in range(2 + archive.further.shape[1]):
        best, low, high = 0, np.inf, -np.inf
        for place in range(len(cells)):
            value = score_of(archive, place, objective)
            more_accurate = archive.entries[place].error < archive.entries[best].error
            if value < low or (value == low and more_accurate):
                best, low = place, value
            high = max(high, value)
        for place in range(len(cells)):
            along = GRID * (score_of(archive, place, objective) - low) / (high - low)
            if cells[place] != _END:
                cells[place] = cells[place] * GRID + (int(min(along, GRID - 1)) if along > 0 else 0)
        cells[best] = _END


@inlined
def score_of(archive: Archive, place: int, objective: int) -> float:
    """The error is objective 0, and the costs follow."""
    entry = archive.entries[place]
    if objective < 2:
        return float(entry.cost if objective else entry.error)
    return float(archive.further[entry.slot, objective - 2])


@inlined
def _no_more(costs: Costs, others: Costs) -> bool:
    within = True
    for index in range(len(costs)):
        within &= costs[index] <= others[index]
    return within


@inlined
def _first_above(archive: Archive, cost: float) -> int:
    low, high = 0, archive.size[0]
    while low < high:
        middle = (low + high) // 2
        if archive.entries[middle].cost <= cost:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def _insert(archive: Archive, place: int, cost: float, further: Costs, error: float) -> None:
    entries = archive.entries
    slot = entries[archive.size[0]].slot
    for index in range(archive.size[0], place, -1):
        entries[index] = entries[index - 1]
    entries[place].cost, entries[place].error, entries[place].slot = cost, error, slot
    for index in range(len(further)):
        archive.further[slot, index] = further[index]
    archive.size[0] += 1
