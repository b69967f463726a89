"""Vector arithmetic for kernels: a value that holds a block of 64 rows in registers.

A kernel loads a block, combines it with `+ - * /` as if it were one number, and stores or sums the
result. LLVM splits each operation over the vector registers that the processor has. A loop over
rows that is left to the auto-vectoriser must instead go through memory once for every condition.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    overload,
    register_model,
    type_callable,
)
from numpy.typing import ArrayLike, DTypeLike, NDArray

LANES = 64
NARROW = 32
"""The lanes for a row of a small matrix, of which 64 would be half empty."""
CACHE_LINE = 64

Lanes: TypeAlias = Any
Blocks: TypeAlias = NDArray[Any]
"""Rows laid out as `[..., block, lane]`."""


def aligned_zeros(*shape: int, dtype: DTypeLike) -> NDArray[Any]:
    """They start on a cache line: a load across two lines costs double."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def empty_blocks(*shape: int, dtype: DTypeLike = np.float32) -> Blocks:
    """Zeros of shape `[*shape, lane]`."""
    return aligned_zeros(*shape, LANES, dtype=dtype)


def to_blocks(values: ArrayLike, dtype: DTypeLike = np.float32) -> Blocks:
    """Cut the last axis into blocks, and pad the last block with zeros."""
    *outer, n_rows = np.shape(values)
    n_blocks = -(-n_rows // LANES)
    blocks = empty_blocks(*outer, n_blocks, dtype=dtype)
    blocks.reshape(*outer, n_blocks * LANES)[..., :n_rows] = values
    return blocks


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: types.Float, count: int = LANES) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype} x {count})")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


@_intrinsic
def load(_: Any, block: Any) -> Any:
    """`load(column[block])`: the values of one block."""
    return LanesType(block.dtype)(block), _emit_load


@_intrinsic
def load_narrow(_: Any, values: Any) -> Any:
    """`load_narrow(row[start:])`: the first `NARROW` values."""
    return LanesType(values.dtype, NARROW)(values), _emit_load


@_intrinsic
def widen(_: Any, lanes: Any) -> Any:
    """`widen(lanes)`: float32 as float64, in which products of two are exact."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fpext(args[0], context.get_value_type(signature.return_type))

    return LanesType(types.float64, lanes.count)(lanes), emit


@_intrinsic
def root(_: Any, lanes: Any) -> Any:
    """`root(lanes)`: the square root of each lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, name = args[0].type, f"llvm.sqrt.v{lanes.count}f{lanes.dtype.bitwidth}"
        function = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(kind, [kind]), name
        )
        return builder.call(function, args)

    return lanes(lanes), emit


@_intrinsic
def store(_: Any, block: Any, lanes: Any) -> Any:
    """`store(column[block], lanes)`: overwrite one block."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[1], _address(context, builder, block, args[0], lanes), align=4)

    return types.void(block, LanesType(block.dtype, lanes.count)), emit


@_intrinsic
def spread(_: Any, value: Any) -> Any:
    """`spread(number)`: that number in every lane, at its own precision."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _as_lanes(context, builder, args[0], value, signature.return_type)

    return LanesType(value)(value), emit


@_intrinsic
def total(_: Any, lanes: Any) -> Any:
    """`total(lanes)`: the sum of all lanes as a float64, added pairwise in a fixed order."""
    return types.float64(lanes), _folding(lambda builder, a, b: builder.fadd(a, b))


@_intrinsic
def highest(_: Any, lanes: Any) -> Any:
    """`highest(lanes)`: the greatest of all lanes, as a float64."""
    return types.float64(lanes), _folding(_keep_if(">"))


@_intrinsic
def positive(_: Any, lanes: Any) -> Any:
    """`positive(lanes)`: an integer with a bit set for each lane that is above 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        above = builder.fcmp_ordered(">", args[0], ir.Constant(args[0].type, None))
        return builder.bitcast(above, ir.IntType(LANES))

    return types.int64(lanes), emit


@_intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """`lowest_bit(bits)`: the position of the lowest bit that is set."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.true_bit)

    return types.int64(types.int64), emit


def minimum(a: Lanes, b: Lanes) -> Lanes:
    return np.minimum(a, b)


def maximum(a: Lanes, b: Lanes) -> Lanes:
    return np.maximum(a, b)


def _emit_load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address = _address(context, builder, signature.args[0], args[0], signature.return_type)
    return builder.load(address, align=4)


def _folding(instruction: Callable[[Any, Any, Any], Any]) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = args[0]
        while (half := vector.type.count // 2) > 0:
            low, high = (_pick(builder, vector, range(at, at + half)) for at in (0, half))
            vector = instruction(builder, low, high)
        first = builder.extract_element(vector, cgutils.int32_t(0))
        return context.cast(builder, first, signature.args[0].dtype, types.float64)

    return emit


def _address(context: Any, builder: Any, block: Any, value: Any, lanes: LanesType) -> Any:
    data = context.make_array(block)(context, builder, value).data
    return builder.bitcast(data, context.get_value_type(lanes).as_pointer())


def _pick(builder: Any, vector: Any, positions: Any) -> Any:
    mask = ir.Constant(ir.VectorType(cgutils.int32_t, len(positions)), list(positions))
    return builder.shuffle_vector(vector, vector, mask)


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any, lanes: LanesType) -> Any:
    if kind == lanes:
        return value
    single = ir.Constant(ir.VectorType(context.get_value_type(lanes.dtype), 1), ir.Undefined)
    number = context.cast(builder, value, kind, lanes.dtype)
    return _pick(
        builder, builder.insert_element(single, number, cgutils.int32_t(0)), [0] * lanes.count
    )


def _define(operation: Any, instruction: Callable[[Any, Any, Any], Any]) -> None:
    """Teach numba an operation on two blocks, or on a block and a number."""

    def result_type(a: Any, b: Any) -> LanesType | None:
        return next((kind for kind in (a, b) if isinstance(kind, LanesType)), None)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        a, b = (
            _as_lanes(context, builder, value, kind, signature.return_type)
            for value, kind in zip(args, signature.args, strict=True)
        )
        return instruction(builder, a, b)

    type_callable(operation)(lambda _: result_type)
    for operands in (LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType):
        lower_builtin(operation, *operands)(emit)


def _arithmetic(name: str) -> Callable[[Any, Any, Any], Any]:
    # "contract" allows fused multiply-adds, and leaves the order of sums alone.
    return lambda builder, a, b: getattr(builder, f"f{name}")(a, b, flags=["contract"])


def _keep_if(comparison: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


for _name, _operator in ("add", "add"), ("sub", "sub"), ("mul", "mul"), ("div", "truediv"):
    _define(getattr(operator, _operator), _arithmetic(_name))
    _define(getattr(operator, f"i{_operator}"), _arithmetic(_name))
_define(minimum, _keep_if("<"))
_define(maximum, _keep_if(">"))


def _also_for_numbers(operation: Any, scalar: Any) -> None:
    """So that a formula written for blocks also serves one row."""

    def choose(a: Any, b: Any) -> Any:
        return None if LanesType in (type(a), type(b)) else lambda a, b: scalar(a, b)

    overload(operation, strict=False)(choose)


_also_for_numbers(minimum, min)
_also_for_numbers(maximum, max)
