"""Named tuples that kernels pass by address.

numba passes a tuple as all the words in it: some hundreds for a search's state, at every call.
"""

from hashlib import sha256
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)


def register(cls: type) -> None:
    typeof_impl.register(cls)(lambda value, c: Reference(typeof_impl.dispatch(tuple)(value, c)))


class Reference(types.Type):  # type: ignore[misc]
    def __init__(self, target: types.BaseNamedTuple) -> None:
        self.target = target
        super().__init__(f"&{target}")

    @property
    def key(self) -> Any:
        return self.target

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        """Short, and yet distinct among the cached kernels that different processes made."""
        return f"reference_{sha256(self.name.encode()).hexdigest()[:16]}", ()


@register_model(Reference)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, reference: Reference) -> None:
        super().__init__(manager, reference, cgutils.voidptr_t)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:
        return _field_type(reference, name) if name in reference.target.fields else None


def _field_type(reference: Reference, name: str) -> Any:
    field = reference.target[reference.target.fields.index(name)]
    return Reference(field) if isinstance(field, types.BaseNamedTuple) else field


@lower_getattr_generic(Reference)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, reference: Reference, address: Any, name: str) -> Any:
    layout, field = context.get_value_type(reference.target), _field_type(reference, name)
    whole = builder.bitcast(address, layout.as_pointer())
    place = cgutils.gep_inbounds(builder, whole, 0, reference.target.fields.index(name))
    if isinstance(field, Reference):
        return builder.bitcast(place, cgutils.voidptr_t)
    value = builder.load(place)
    if context.enable_nrt:
        context.nrt.incref(builder, field, value)
    return value


@unbox(Reference)  # type: ignore[untyped-decorator]
def _unbox(reference: Reference, value: Any, c: Any) -> NativeValue:
    """It lies on the stack of the kernel's entry."""
    native = c.unbox(reference.target, value)
    place = cgutils.alloca_once_value(c.builder, native.value)
    address = c.builder.bitcast(place, cgutils.voidptr_t)
    return NativeValue(address, native.is_error, native.cleanup)
