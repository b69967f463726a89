"""Shorter instructions than numba's, for the same results."""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.lowering import Lower
from numba.extending import intrinsic

from evofuzzy.compiling.references import Reference


class LeanLower(Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        """Promise that a tuple stays as it is, or each write to an array has it read again."""
        super().pre_lower()
        for kind, argument in zip(self.fndesc.argtypes, self.fnargs, strict=True):
            if isinstance(kind, Reference) and not self.fndesc.inline:
                self.function.attributes.add("noinline")  # LLVM is slow on one long function
                layout = self.context.get_value_type(kind.target)
                argument.attributes.add("noalias")
                argument.attributes.dereferenceable = self.context.get_abi_sizeof(layout)
                argument.attributes.align = self.context.get_abi_alignment(layout)

    def delvar(self, name: str) -> None:
        """Without reference counts there is nothing to release."""

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        """numba would copy a record byte by byte."""
        array, position, record = signature.args
        if not (isinstance(record, types.Record) and _is_one_of(record, array, position)):
            return super().lower_setitem(target, index, value, signature)
        builder, context = self.builder, self.context
        at = context.cast(builder, self.loadvar(index.name), self.typeof(index.name), position)
        find = context.get_function(operator.getitem, record(array, position))
        place = find(builder, (self.loadvar(target.name), at))
        size = cgutils.intp_t(record.size)
        return cgutils.raw_memmove(builder, place, self.loadvar(value.name), size, 1)


def _is_one_of(record: types.Record, array: Any, position: Any) -> bool:
    is_row = isinstance(array, types.Array) and array.ndim == 1 and array.dtype == record
    return is_row and isinstance(position, types.Integer)


def _second_if(comparison: Callable[[Any, Any], Any]) -> Any:
    def choose(typing: Any, a: Any, b: Any) -> Any:
        kind = typing.unify_types(types.unliteral(a), types.unliteral(b))

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            compare = context.get_function(comparison, types.boolean(kind, kind))
            return builder.select(compare(builder, (args[1], args[0])), args[1], args[0])

        return kind(kind, kind), emit

    return intrinsic(choose)


def _whole(_: Any, number: Any) -> Any:
    kind = types.unliteral(number) if isinstance(number, types.Integer) else types.intp

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.cast(builder, args[0], number, kind)

    return kind(number), emit


STAND_INS = {
    (min, 2): _second_if(operator.lt),
    (max, 2): _second_if(operator.gt),
    (int, 1): intrinsic(_whole),
}
"""By the function and its number of arguments. numba compiles its own for each mix of types."""
