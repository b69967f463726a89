"""Who survives a generation under NSGA-II and SPEA2.

pymoo's own versions read and write an object for each genome, which costs several times as much
as scoring a small rule base. The tests hold these to the same survivors.
"""

from collections.abc import Callable
from typing import Any

import moocore
import numpy as np
from numpy.typing import NDArray

from evofuzzy.jit import compiled, kernel

Scores = NDArray[np.float64]
"""`[genome, objective]`, with the error first."""
Floats = NDArray[np.float64]
Places = NDArray[np.intp]
Mask = NDArray[np.bool_]

Survival = Callable[[Scores, int, np.random.Generator], Places]
"""The places of at most so many survivors, best first. Equals come in random order."""


def by_rank_and_crowding(scores: Scores, count: int, seed: np.random.Generator) -> Places:
    """NSGA-II (Deb, Pratap, Agarwal and Meyarivan 2002)."""
    rank, crowding = moocore.pareto_rank(scores), np.zeros(len(scores))
    for objective in scores.T.copy():
        _add_crowding(objective, rank, np.lexsort((objective, rank)), crowding)
    return np.lexsort((seed.random(len(scores)), -crowding, rank))[:count]


def by_strength(scores: Scores, count: int, seed: np.random.Generator) -> Places:
    """SPEA2 (Zitzler, Laumanns and Thiele 2001). Distances are in units of the front's extent."""
    size, count = len(scores), min(count, len(scores))
    objectives, raw = scores.T.copy(), np.zeros(size, np.int64)
    _add_strengths(objectives, np.empty((2, size), np.bool_), raw)
    # Density is under 1, so it only decides among equal raw fitnesses.
    rivals = np.flatnonzero(raw <= np.sort(raw)[count - 1])
    distances = np.zeros((len(rivals), size))
    _add_squared_distances(objectives, raw, rivals, distances)
    neighbour = min(int(np.sqrt(size)) + 1, size - 1)
    fitness = raw[rivals] + 1 / (np.sqrt(np.sort(distances)[:, neighbour]) + 2)
    if len(rivals) > count and not raw[rivals].any():
        among, kept = distances.take(rivals, axis=1), np.ones(len(rivals), np.bool_)
        _truncate(among, among.argsort(axis=1), kept, count)
        rivals, fitness = rivals[kept], fitness[kept]
    return rivals[np.lexsort((seed.random(len(rivals)), fitness))[:count]]


SURVIVALS: dict[str, Survival] = {"nsga2": by_rank_and_crowding, "spea2": by_strength}


@kernel
def _add_crowding(objective: Floats, rank: NDArray[Any], order: Places, crowding: Floats) -> None:
    """`order` lists one front after another, each sorted by this objective."""
    first = 0
    for last in range(len(order)):
        if last + 1 < len(order) and rank[order[last + 1]] == rank[order[last]]:
            continue
        extent = objective[order[last]] - objective[order[first]]
        if extent > 0 or last - first < 2:
            crowding[order[first]] = crowding[order[last]] = np.inf
            for place in range(first + 1, last):
                gap = objective[order[place + 1]] - objective[order[place - 1]]
                crowding[order[place]] += gap / extent
        first = last + 1


@kernel
def _add_strengths(objectives: Floats, scratch: Mask, raw: NDArray[np.int64]) -> None:
    """Each genome adds the number of those that it dominates to each of them."""
    beaten, unequal = scratch[0], scratch[1]
    for genome in range(len(raw)):
        for other in range(len(raw)):
            beaten[other], unequal[other] = True, False
        for index in range(len(objectives)):
            values, own = objectives[index], objectives[index, genome]
            for other in range(len(raw)):
                beaten[other] &= own <= values[other]
                unequal[other] |= own != values[other]
        strength = 0
        for other in range(len(raw)):
            strength += beaten[other] & unequal[other]
        for other in range(len(raw)):
            raw[other] += strength * (beaten[other] & unequal[other])


@kernel
def _add_squared_distances(
    objectives: Floats, raw: NDArray[np.int64], rivals: Places, distances: Floats
) -> None:
    for index in range(len(objectives)):
        values, lowest, highest = objectives[index], np.inf, -np.inf
        for genome in range(len(raw)):
            if raw[genome] == 0:
                lowest, highest = min(lowest, values[genome]), max(highest, values[genome])
        scale = 1 / (highest - lowest) if highest > lowest else 1.0
        for place in range(len(rivals)):
            own, row = values[rivals[place]], distances[place]
            for other in range(len(raw)):
                row[other] += ((own - values[other]) * scale) ** 2


@kernel
def _truncate(distances: Floats, nearest: Places, kept: Mask, count: int) -> None:
    """Drop the genome that is nearest to its neighbours, until `count` are kept."""
    for _ in range(len(kept) - count):
        worst = -1
        for genome in range(len(kept)):
            if kept[genome] and (worst < 0 or _is_nearer(genome, worst, distances, nearest, kept)):
                worst = genome
        kept[worst] = False


@compiled
def _is_nearer(a: int, b: int, distances: Floats, nearest: Places, kept: Mask) -> bool:
    """By the nearest neighbour that is kept; on a tie by the second nearest, and so on."""
    if distances[a, b] == 0:
        return False
    of_b = 0
    for of_a in range(len(kept)):
        if kept[nearest[a, of_a]]:
            while not kept[nearest[b, of_b]]:
                of_b += 1
            from_a, from_b = distances[a, nearest[a, of_a]], distances[b, nearest[b, of_b]]
            if from_a != from_b:
                return bool(from_a < from_b)
            of_b += 1
    return False
