"""Putting similar rows into the same block, so that a word rule can skip most blocks."""

import numpy as np
from numpy.typing import NDArray

from evofuzzy.hedge.sample import TILE_ROWS, Draw, Sample, lay_out
from evofuzzy.lanes import LANES

_BINS = 8
_MOST_SPLIT_INPUTS = 16


def lay_out_clustered(draw: Draw) -> Sample:
    return lay_out(draw.take(_similar_rows_together(draw.columns)))


def _similar_rows_together(columns: NDArray[np.float32]) -> NDArray[np.intp]:
    """Order each tile as a k-d tree that cuts the inputs which rules are likely to use."""
    relevance = _relevance(columns[:, :TILE_ROWS])
    chosen = np.argsort(-relevance, kind="stable")[:_MOST_SPLIT_INPUTS]
    points = np.clip(columns[chosen], -2, 2)  # wild values must not decide every cut
    points *= (relevance[chosen] ** 0.25 / (points.std(axis=1) + 1e-6))[:, None]

    def cut(rows: NDArray[np.intp]) -> list[NDArray[np.intp]]:
        if len(rows) <= LANES:
            return [rows]
        widest = points[points[:, rows].var(axis=1).argmax(), rows]
        rows = rows[widest.argsort(kind="stable")]
        half = -(-len(rows) // (2 * LANES)) * LANES
        return cut(rows[:half]) + cut(rows[half:])

    n_rows = columns.shape[1]
    tiles = np.split(np.arange(n_rows), range(TILE_ROWS, n_rows, TILE_ROWS))
    return np.concatenate([block for tile in tiles for block in cut(tile)])


def _relevance(columns: NDArray[np.float32]) -> NDArray[np.float64]:
    """For each input, the variance of the target's means over equally full bins of that input."""
    ordered = columns[-1].astype(float)[columns[:-1].argsort(axis=1, kind="stable")]
    bins = np.array_split(ordered, min(_BINS, columns.shape[1]), axis=1)
    return np.asarray(np.var([part.mean(axis=1) for part in bins], axis=0))
