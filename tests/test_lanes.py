import re

import numba
import numpy as np
import pytest

from evofuzzy.lanes import (
    LANES,
    load,
    lowest_bit,
    maximum,
    minimum,
    positive,
    store,
    to_blocks,
    total,
)


def mixed(a, b, result):
    x, y = load(a), load(b)
    store(result, maximum(minimum(1 + x * 2, 3 - y), 0) / (y * y + 1))
    return total(x * y), positive(x), lowest_bit(positive(x))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_arithmetic_matches_numpy(dtype):
    a, b = np.random.default_rng(0).normal(size=(2, LANES)).astype(dtype)
    result = np.empty_like(a)
    dot, bits, first = numba.njit(mixed)(a, b, result)
    assert result == pytest.approx(
        np.clip(np.minimum(1 + a * 2, 3 - b), 0, None) / (b * b + 1), rel=1e-5
    )
    assert dot == pytest.approx(a @ b, rel=1e-5)
    assert [bool(bits >> lane & 1) for lane in range(LANES)] == list(a > 0)
    assert first == np.argmax(a > 0)


def test_it_compiles_to_vector_instructions():
    compiled = numba.njit(mixed)
    compiled(*np.ones((3, LANES), np.float32))
    assert re.search(r"divps|fdiv\S*\s+v\d+", compiled.inspect_asm(compiled.signatures[0]))


def test_blocks_are_padded_and_aligned():
    blocks = to_blocks(np.ones((3, 65)))
    assert blocks.shape == (3, 2, LANES)
    assert blocks.sum() == 195
    assert blocks.ctypes.data % 64 == 0
