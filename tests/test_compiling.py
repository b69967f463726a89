import gc
from itertools import product
from typing import NamedTuple

import numba
import numpy as np
import pytest
from numba.core import event
from numba.extending import register_jitable

from evofuzzy.compiling.shortcuts import by_reference, inner_compiler, kernel_compiler

lean = numba.njit(pipeline_class=kernel_compiler, _nrt=False, no_cfunc_wrapper=True)


def inner(function, inline=False):
    return register_jitable(pipeline_class=inner_compiler, _nrt=False, forceinline=inline)(function)


class Part(NamedTuple):
    scale: float
    values: np.ndarray


@by_reference
class State(NamedTuple):
    flag: bool
    first: Part
    second: Part
    absent: None


@pytest.mark.parametrize(
    "values", [(1.5, -2.7, np.nan), (np.int16(-3), np.float32(0.1)), (np.uint8(200), -1)]
)
def test_min_max_and_int_are_numbas_own(values):
    def three(a, b):
        return min(a, b), max(a, b), int(a if a == a else 0)

    ours, theirs = lean(three), numba.njit(three)
    for pair in product(values, repeat=2):
        np.testing.assert_equal(ours(*pair), theirs(*pair))
    assert ours.nopython_signatures == theirs.nopython_signatures


def test_a_record_is_copied_whole_and_alone():
    def copy(records, target, source):
        records[target] = records[source]

    ours, kind = lean(copy), np.dtype([("a", "i1"), ("b", "f8", 3)])
    for target, source in (0, 2), (-1, 0), (1, 1):
        found = np.array([(n, [n + 1, n + 2, n + 3]) for n in range(6)], kind)
        expected = found.copy()
        ours(found[::2], target, source)
        copy(expected[::2], target, source)
        assert found.tobytes() == expected.tobytes()


@pytest.mark.parametrize("compiler", [lean, numba.njit])
def test_a_tuple_passed_by_reference_has_its_fields(compiler):
    @inner
    def scale(part):
        part.values[-1] *= part.scale

    def scale_both(state):
        for part in (state.first, state.second):
            scale(part)
        return state.flag

    state = State(True, Part(2.0, np.ones(2)), Part(3.0, np.ones(3)), None)
    assert not isinstance(numba.typeof(state), numba.types.BaseTuple)
    assert compiler(scale_both)(state)
    assert (state.first.values.tolist(), state.second.values.tolist()) == ([1, 2], [1, 1, 3])


def test_a_function_is_compiled_once_whoever_calls_it():
    @inner
    def shared(x):
        return x + 1

    plain, melted = inner(lambda x: shared(x)), inner(lambda x: 2 * shared(x), inline=True)
    with event.install_recorder("numba:run_pass") as recorder:
        assert lean(lambda x: plain(x) + melted(x))(1) == 6
    passes = [each.data for _, each in recorder.buffer if each.is_start]
    assert sum("shared" in p["qualname"] and "type_inference" in p["name"] for p in passes) == 1


def test_garbage_is_collected_again_after_a_failure():
    with pytest.raises(numba.TypingError):
        lean(lambda x: x.missing)(1)
    assert gc.isenabled()
