"""A committee of models, and the rows that it labels for one model to learn from.

On a small table a single model can bend freely between the rows, and does so to fit noise. A
committee's bends cancel, so fitting its labels holds a model steady. Probes are made-up rows that
do so between the real ones.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.hedge.chromosome import MAX_CONDITIONS
from evofuzzy.hedge.elite import Elite
from evofuzzy.hedge.family import Family
from evofuzzy.hedge.sample import Draw, lay_out

TRUST_EXPONENT = 0.15
"""The committee's part in a real row's label is this power of the variance that is unexplained:
0.9 where half is, and 0.5 where a hundredth is. The clearer the rows, the more they can teach."""
PROBES_A_ROW, PROBE_WEIGHT = 0.5, 0.7
"""A probe weighs this much of its row, times the trust."""
SPREAD = 0.6
"""The standard deviation of a probe's step from its row, as a share of the way to a neighbour."""
MEMBER_SIZES = 1.0, 1.5, 2.1
"""Times the best complexity for one model alone: overfitting averages out, and bias does not."""
_GROUP_ROWS = 128


def lessons(
    family: Family,
    draw: Draw,
    members: Sequence[Elite],
    complexity: float,
    unexplained: float,
    seed: np.random.Generator,
) -> Draw:
    """The rows and their probes, labelled by some models from each archive."""
    rules = np.concatenate([elite.rules_within(complexity) for elite in members])
    said = rules["variable"][np.arange(MAX_CONDITIONS) < rules["length"][:, None]]
    relevance = np.sqrt(np.bincount(said, minlength=len(draw.columns)))
    probes = _probes(draw, relevance, family.problem.space.n_levels > 0, seed)
    trust = min(unexplained, 1.0) ** TRUST_EXPONENT
    both = draw.plus(probes._replace(weight=probes.weight * PROBE_WEIGHT * trust))
    sample, y = lay_out(both), both.columns[-family.problem.space.n_targets :]
    votes = []
    for elite in members:
        slots = np.array([elite.slot_within(complexity * size) for size in MEMBER_SIZES])
        votes.append(family.predictions(elite, slots, sample).mean(axis=0))
    wild = len(members) // 8  # a trimmed mean
    labels = np.sort(votes, axis=0)[wild : len(members) - wild].mean(axis=0)
    y += np.where(np.isnan(both.actual), 1, trust) * (labels - y)
    return both.take(seed.permutation(both.n_rows))


def _probes(
    draw: Draw, relevance: Array, is_nominal: NDArray[np.bool_], seed: np.random.Generator
) -> Draw:
    pairs = _neighbours(draw.columns, relevance, seed)[:, : int(PROBES_A_ROW * draw.n_rows)]
    near, far = map(draw.take, pairs)
    steps = SPREAD * seed.standard_normal(near.columns.shape, np.float32)
    steps[is_nominal] = steps[is_nominal] > 0.5
    ends = draw.columns.min(axis=1, keepdims=True), draw.columns.max(axis=1, keepdims=True)
    return Draw(
        np.clip(near.columns + steps * (far.columns - near.columns), *ends),
        near.weight,
        np.full(near.n_rows, np.nan, np.float32),
    )


def _neighbours(
    columns: NDArray[np.float32], relevance: Array, seed: np.random.Generator
) -> Indices:
    """`[2, pair]`: a row, and the nearest to it within a random group, which takes linear time."""
    n_rows, used = columns.shape[1], np.flatnonzero(relevance)
    size = min(_GROUP_ROWS, max(n_rows // 4, 2))
    groups = seed.permutation(n_rows)[: n_rows // size * size].reshape(-1, size)
    points = (np.clip(columns[used].T, -2, 2) * relevance[used])[groups]
    distances = np.square(points).sum(axis=2)[:, None] - 2 * points @ points.swapaxes(1, 2)
    distances[:, range(size), range(size)] = np.inf
    nearest = np.take_along_axis(groups, distances.argmin(axis=2), 1)
    return np.array([groups.ravel(), nearest.ravel()])
