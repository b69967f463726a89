"""Inner products and copies of whole columns."""

import numpy as np

from evofuzzy.jit import compiled, inlined
from evofuzzy.lanes import Blocks, load, spread, store, total, widen


@compiled
def exact_product(a: Blocks, b: Blocks) -> float:
    """Of two float32 columns, in float64."""
    sums = spread(0.0)
    for block in range(len(a)):
        sums += widen(load(a[block])) * widen(load(b[block]))
    return total(sums)  # type: ignore[no-any-return]


@compiled
def wide_product(wide: Blocks, narrow: Blocks) -> float:
    """Of a float64 column and a float32 one."""
    sums = spread(0.0)
    for block in range(len(wide)):
        sums += load(wide[block]) * widen(load(narrow[block]))
    return total(sums)  # type: ignore[no-any-return]


@inlined
def rough_product(a: Blocks, b: Blocks) -> float:
    """In float32."""
    sums = load(a[0]) * load(b[0])
    for block in range(1, len(a)):
        sums += load(a[block]) * load(b[block])
    return total(sums)  # type: ignore[no-any-return]


@inlined
def fill(blocks: Blocks, value: float) -> None:
    for block in range(len(blocks)):
        store(blocks[block], spread(np.float32(value)))


@inlined
def copy(source: Blocks, target: Blocks) -> None:
    for block in range(len(source)):
        store(target[block], load(source[block]))
