"""numba's compiler, without the work that our kernels have no need of."""

from collections.abc import Callable
from typing import Any, ClassVar

from numba.core import ir, typed_passes, untyped_passes
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import get_definition, guard

from evofuzzy.compiling.libraries import Part, Search, Whole
from evofuzzy.compiling.lowering import STAND_INS, LeanLower
from evofuzzy.compiling.references import Reference
from evofuzzy.garbage import uncollected

_IDLE = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.LiteralUnroll,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
)
"""For `with`, nested functions, loops over mixed tuples and array expressions: ours have none."""


class _Lean(Compiler):  # type: ignore[misc]
    def compile_into(self, library_class: type, function: Callable[..., Any]) -> Any:
        self.state.library = library_class(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)

    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        pipeline.add_pass_after(_Substitution, untyped_passes.IRProcessing)
        pipeline.passes = [
            (_Lowering if step is typed_passes.NativeLowering else step, description)
            for step, description in pipeline.passes
            if step not in _IDLE
        ]
        pipeline.finalize()
        return [pipeline]


class KernelCompiler(_Lean):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        is_search = any(isinstance(kind, Reference) for kind in self.state.args)
        with uncollected():
            return self.compile_into(Search if is_search else Whole, function)


class InnerCompiler(_Lean):
    _results: ClassVar[dict[Any, Any]] = {}

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        """numba asks again for each set of options that a caller has."""
        key = function, self.state.args, self.state.flags
        if key not in self._results:
            self._results[key] = self.compile_into(Part, function)
        return self._results[key]._replace(metadata={})  # which each asker fills in


@register_pass(mutates_CFG=False, analysis_only=False)
class _Substitution(FunctionPass):  # type: ignore[misc]
    """Replace the callees of which numba would make machine code on their own."""

    _name = "evofuzzy_substitution"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for call in block.find_exprs("call"):
                callee = guard(get_definition, state.func_ir, call.func)
                if isinstance(callee, ir.Global | ir.FreeVar):
                    callee.value = _stand_in(callee.value, len(call.args))
        return True


def _stand_in(callee: Any, n_arguments: int) -> Any:
    if hasattr(body := getattr(callee, "py_func", None), "compiles"):  # another kernel
        return body
    return STAND_INS.get((callee, n_arguments), callee)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "evofuzzy_lowering"
    lowering_class = LeanLower
