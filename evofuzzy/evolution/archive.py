"""A bounded Pareto archive in two objectives (Knowles and Corne 2000).

It holds only scores. Each member owns a slot, where the caller keeps the solution.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.evolution.chance import Random, below
from evofuzzy.jit import Record, compiled, inlined

ENTRY = np.dtype([("cost", "f8"), ("error", "f8"), ("slot", "i8")])
GRID = 8
REFUSED = -1


class Archive(NamedTuple):
    """`entries[:size[0]]` rise in cost and fall in error. Later entries hold the free slots."""

    entries: NDArray[Any]
    size: NDArray[np.int64]

    @property
    def members(self) -> NDArray[Any]:
        return self.entries[: self.size[0]]


def empty_archive(capacity: int) -> Archive:
    """It hands out `capacity + 1` slots: a newcomer enters before the most crowded one leaves."""
    entries = np.zeros(capacity + 1, ENTRY)
    entries["slot"] = np.arange(capacity + 1)
    return Archive(entries, np.zeros(1, np.int64))


@inlined
def draw(archive: Archive, random: Random) -> int:
    """The slot of a random member."""
    return int(archive.entries[below(random, archive.size[0])].slot)


@inlined
def error_to_beat(archive: Archive, cost: float) -> float:
    """A solution of this cost is refused if its error is any higher."""
    return _error_to_beat_at(archive, _first_at_least(archive, cost), cost)


@inlined
def _error_to_beat_at(archive: Archive, place: int, cost: float) -> float:
    if place < archive.size[0] and archive.entries[place].cost == cost:
        place += 1
    return archive.entries[place - 1].error if place else np.inf


@compiled
def admit(archive: Archive, cost: float, error: float, random: Random) -> int:
    """Offer a solution. Returns the slot to keep it in, or REFUSED.

    It replaces a member with the same scores, so that a search can drift across a plateau.
    """
    entries = archive.entries
    place = _first_at_least(archive, cost)
    ties_a_cheaper = place > 0 and entries[place - 1].error == error
    if not np.isfinite(error) or error > _error_to_beat_at(archive, place, cost) or ties_a_cheaper:
        return REFUSED
    while place < archive.size[0] and entries[place].error >= error:
        _remove(archive, place)
    slot = _insert(archive, place, cost, error)
    if archive.size[0] == len(entries):
        crowded = _most_crowded(archive, place, random)
        _remove(archive, crowded)
        if crowded == place:
            return REFUSED
    return slot


@inlined
def _first_at_least(archive: Archive, cost: float) -> int:
    low, high = 0, archive.size[0]
    while low < high:
        middle = (low + high) // 2
        if archive.entries[middle].cost < cost:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def _insert(archive: Archive, place: int, cost: float, error: float) -> int:
    entries = archive.entries
    slot: int = entries[archive.size[0]].slot
    for index in range(archive.size[0], place, -1):
        entries[index] = entries[index - 1]
    entries[place].cost, entries[place].error, entries[place].slot = cost, error, slot
    archive.size[0] += 1
    return slot


@inlined
def _remove(archive: Archive, place: int) -> None:
    entries = archive.entries
    slot = entries[place].slot
    archive.size[0] -= 1
    for index in range(place, archive.size[0]):
        entries[index] = entries[index + 1]
    entries[archive.size[0]].slot = slot


@inlined
def _most_crowded(archive: Archive, newcomer: int, random: Random) -> int:
    """A member of the fullest grid cell: never an end, and the newcomer only if it is alone."""
    entries, last = archive.entries, archive.size[0] - 1
    first, count, start = 1, 0, 1
    for stop in range(2, last + 1):  # members of one cell are neighbours
        cell = _cell(entries[start], entries[0], entries[last])
        if stop == last or _cell(entries[stop], entries[0], entries[last]) != cell:
            if stop - start > count:
                first, count = start, stop - start
            start = stop
    if count > 1 and first <= newcomer < first + count:
        other = first + below(random, count - 1)
        return other + 1 if other >= newcomer else other
    return first + below(random, count)


@inlined
def _cell(entry: Record, cheapest: Record, dearest: Record) -> int:
    """The grid adapts: it spans the two ends of the front."""
    column = int(GRID * (entry.cost - cheapest.cost) / (dearest.cost - cheapest.cost))
    row = int(GRID * (entry.error - dearest.error) / (cheapest.error - dearest.error))
    return column * GRID + row
