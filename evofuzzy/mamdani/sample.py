"""The rows that a search scores on, laid out so that most rules can skip most blocks.

A tile is a random draw of 64 blocks, small enough to stay in cache. Within it, similar rows share
a block. Each block's bounding box then tells, for a whole tile at once, where a rule cannot fire.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.fuzzy.firing import lower_side
from evofuzzy.jit import Record, inlined
from evofuzzy.lanes import LANES, Blocks, load, positive, to_blocks

TILE_ROWS = LANES * LANES
_BINS = 8
_MOST_SPLIT_INPUTS = 16


class Sample(NamedTuple):
    columns: Blocks
    """`[variable, block, lane]`. The last variable is the target."""
    root_weight: Blocks
    """Square roots of weights that sum to 1. Padding has 0."""
    boxes: Blocks
    """`[variable, tile, 0 or 1, block]`: each block's lowest and highest value."""
    n_rows: int


def lay_out(columns: NDArray[np.float32], weight: NDArray[np.float64]) -> Sample:
    """`columns` is `[variable, row]`, with the rows in random order."""
    order = _similar_rows_together(columns)
    padded = np.pad(order, (0, -len(order) % LANES), mode="edge")
    blocks = to_blocks(columns[:, padded])
    boxes = to_blocks(np.stack([blocks.min(axis=2), blocks.max(axis=2)], axis=1))
    boxes = to_blocks(boxes.swapaxes(1, 2))[:, :, :, 0]
    return Sample(blocks, to_blocks(np.sqrt(weight[order] / weight.sum())), boxes, len(order))


@inlined
def n_tiles(sample: Sample) -> int:
    return int(sample.boxes.shape[1])


@inlined
def n_blocks(sample: Sample, tile: int) -> int:
    return min(LANES, len(sample.root_weight) - tile * LANES)


@inlined
def cell(sample: Sample, variable: int, row: int) -> float:
    return sample.columns[variable, row // LANES, row % LANES]  # type: ignore[no-any-return]


@inlined
def live_blocks(sample: Sample, tile: int, conditions: NDArray[Any], rule: Record) -> int:
    """A bit for each block of the tile in which the rule may fire."""
    live = ~(-2 << (n_blocks(sample, tile) - 1))
    for index in range(rule.first, rule.stop):
        condition = conditions[index]
        box = sample.boxes[condition.variable, tile]
        live &= positive(lower_side(load(box[1]), load(box[0]), condition))
    return live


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
