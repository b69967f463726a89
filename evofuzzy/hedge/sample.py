"""The rows that a search scores on, laid out so that most rules can skip most blocks.

A tile is a random draw of 64 blocks, small enough to stay in cache. Each block's bounding box
tells, for a whole tile at once, where a rule cannot fire.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.fuzzy.firing import lower_side
from evofuzzy.jit import Record, inlined, kernel
from evofuzzy.lanes import LANES, Blocks, empty_blocks, highest, load, positive, to_blocks

TILE_ROWS = LANES * LANES
LEAST_ROWS = 10


class Draw(NamedTuple):
    """Rows in random order, on the search's axes."""

    columns: NDArray[np.float32]
    """`[variable, row]`. The last variables are the targets."""
    weight: NDArray[np.float64]
    actual: NDArray[np.float32]
    """The target as it was measured, before any committee had a say. A probe has NaN."""

    @property
    def n_rows(self) -> int:
        return len(self.weight)

    def take(self, rows: NDArray[np.intp]) -> "Draw":
        return Draw(self.columns.take(rows, axis=1), self.weight[rows], self.actual[rows])

    def plus(self, other: "Draw") -> "Draw":
        return Draw(*(np.hstack([getattr(self, f), getattr(other, f)]) for f in self._fields))

    def head(self, n_rows: int) -> "Draw":
        return self if n_rows >= self.n_rows else self.take(np.arange(n_rows))


class Sample(NamedTuple):
    """A `Draw` in blocks, for kernels."""

    columns: Blocks
    """`[variable, block, lane]`. The last variables are the targets."""
    root_weight: Blocks
    """Square roots of weights that sum to 1. Padding has 0."""
    is_real: Blocks
    """1, or 0 for probes and padding."""
    actual: Blocks
    boxes: Blocks
    """`[variable, tile, 0 or 1, block]`: each block's lowest and highest value."""
    n_rows: int

    def by_row(self, blocks: Blocks) -> NDArray[Any]:
        """From `[..., block, lane]` to `[..., row]`."""
        return blocks.reshape(*blocks.shape[:-2], self.is_real.size)[..., : self.n_rows]

    def mean(self, values: NDArray[Any]) -> NDArray[np.float64]:
        """Over the rows of `[..., row]`, by their weights."""
        return np.asarray(values @ np.square(self.by_row(self.root_weight), dtype=float))

    def squared_error(self, predictions: NDArray[Any]) -> NDArray[np.float64]:
        """The mean, of `[..., row]` against the target as it was measured."""
        return self.mean(np.square(predictions - self.by_row(self.actual), dtype=float))


def lay_out(draw: Draw) -> Sample:
    columns, n_rows = to_blocks(draw.columns), draw.n_rows
    columns.reshape(len(columns), -1)[:, n_rows:] = draw.columns[:, -1:]
    boxes = empty_blocks(len(columns), -(-n_rows // TILE_ROWS), 2)
    _find_boxes(columns, boxes)
    root_weight = to_blocks(np.sqrt(draw.weight / draw.weight.sum()))
    is_real = ~np.isnan(draw.actual)
    actual = to_blocks(np.where(is_real, draw.actual, 0))
    return Sample(columns, root_weight, to_blocks(is_real), actual, boxes, n_rows)


@kernel
def _find_boxes(columns: Blocks, boxes: Blocks) -> None:
    for variable in range(len(columns)):
        for block in range(columns.shape[1]):
            cells, box = load(columns[variable, block]), boxes[variable, block // LANES]
            box[0, block % LANES], box[1, block % LANES] = -highest(0 - cells), highest(cells)


@inlined
def least_rows(n_rows: float) -> float:
    """That a rule must rest on. A tiny table cannot spare as many."""
    return min(LEAST_ROWS, n_rows / 8)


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
