"""Weighted fuzzy c-means (Bezdek 1981), with the usual exponent m = 2."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import kmeans_plusplus
from sklearn.utils import check_array

from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.columns import checked_weights
from evofuzzy.jit import kernel
from evofuzzy.lanes import Blocks, empty_blocks, load, maximum, spread, store, to_blocks

_TINY = 1e-100  # a row on a centre belongs to it alone


@dataclass(frozen=True)
class FuzzyClusters:
    """The result of `fuzzy_c_means`."""

    centres: Array
    """`[cluster, column]`, in the units of the rows."""
    n_iterations: int
    xie_beni: float
    """The weighted spread within clusters over the least squared gap between them: low is good."""

    def memberships(self, X: ArrayLike) -> Array:
        """How far any rows belong to each cluster, as `[row, cluster]`. Each row sums to 1."""
        nearness = 1 / np.maximum(cdist(X, self.centres, "sqeuclidean"), _TINY)
        return np.asarray(nearness / nearness.sum(axis=1, keepdims=True))


def fuzzy_c_means(
    X: ArrayLike,
    n_clusters: int,
    *,
    sample_weight: ArrayLike | None = None,
    init: ArrayLike | None = None,
    max_iter: int = 300,
    tol: float = 1e-6,
    random_state: Any = None,
) -> FuzzyClusters:
    """Cluster the rows of `X` by fuzzy c-means, with the exponent m = 2.

    Distances are Euclidean, so scale columns of unlike units first.

    Parameters
    ----------
    sample_weight : How much each row counts.
    init : The first centres. By default k-means++ draws them, by `random_state`.
    max_iter, tol : It stops after so many rounds, or when no centre moves by `tol` of the widest
        column's range.
    """
    points = check_array(X, dtype=float)
    weight = checked_weights(sample_weight, len(points))
    if settings.whole("n_clusters", n_clusters, 1) > len(points):
        raise InputError(f"{n_clusters} clusters are more than the {len(points)} rows")
    if init is None:
        seed = int(settings.generator(random_state).integers(2**31))
        init = kmeans_plusplus(points, n_clusters, sample_weight=weight, random_state=seed)[0]
    if np.shape(init) != (n_clusters, points.shape[1]):
        raise InputError(f"init needs {n_clusters} rows of {points.shape[1]} numbers")
    low, unit = points.min(axis=0), float(np.ptp(points, axis=0).max()) or 1.0
    centres = np.ascontiguousarray((np.asarray(init, float) - low) / unit)
    columns = to_blocks(((points - low) / unit).T, np.float64)
    weights = to_blocks(weight / weight.sum(), np.float64)
    nearness = empty_blocks(n_clusters + 1, dtype=np.float64)
    sums = empty_blocks(n_clusters, points.shape[1] + 1, dtype=np.float64)
    iterations, most, moved = 0, settings.whole("max_iter", max_iter, 1), np.inf
    while iterations < most and moved >= tol:
        sums[:] = nearness[:] = 0
        _accumulate(columns, weights, centres, nearness, sums)
        totals = sums.sum(axis=2)
        before, centres = centres, totals[:, :-1] / totals[:, -1:]
        iterations, moved = iterations + 1, np.abs(centres - before).max()
    gap = float(pdist(centres, "sqeuclidean").min()) if n_clusters > 1 else 0.0
    return FuzzyClusters(
        centres * unit + low, iterations, float(nearness[-1].sum()) / gap if gap else np.inf
    )


@kernel
def _accumulate(
    columns: Blocks, weights: Blocks, centres: Array, nearness: Blocks, sums: Blocks
) -> None:
    """Add weight × membership² × (row, 1) to each cluster's sums, and the objective to the last
    block of `nearness`."""
    for block in range(len(weights)):
        whole = spread(0.0)
        for cluster in range(len(centres)):
            square = spread(0.0)
            for axis in range(len(columns)):
                offset = load(columns[axis, block]) - centres[cluster, axis]
                square += offset * offset
            store(nearness[cluster], 1 / maximum(square, _TINY))
            whole += load(nearness[cluster])
        scale = 1 / whole
        store(nearness[-1], load(nearness[-1]) + load(weights[block]) * scale)
        for cluster in range(len(centres)):
            membership = load(nearness[cluster]) * scale
            pull = load(weights[block]) * membership * membership
            for axis in range(len(columns)):
                store(
                    sums[cluster, axis],
                    load(sums[cluster, axis]) + pull * load(columns[axis, block]),
                )
            store(sums[cluster, -1], load(sums[cluster, -1]) + pull)
