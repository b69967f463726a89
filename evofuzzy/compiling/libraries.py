"""Linking and optimising a kernel once, as a whole.

numba would link, optimise and assemble each function with all that it calls, at every depth.
"""

from types import SimpleNamespace
from typing import Any

from llvmlite import binding as llvm
from numba.core import config
from numba.core.codegen import JITCodeLibrary


class _Linking(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """That waits for the whole."""

    def _link_callees_into(self, module: Any) -> None:
        callees = self._callees({})
        for library in callees:
            if isinstance(library, Part):
                module.link_in(library._final_module, preserve=True)
        for library in callees:  # last, since only what is already called is taken from these
            if not isinstance(library, Part):
                module.link_in(library._get_module_for_linking(), preserve=True)

    def _callees(self, found: dict[Any, None]) -> dict[Any, None]:
        """At any depth, each once."""
        for library in self._linking_libraries:
            if library not in found:
                found[library] = None
                if isinstance(library, Part):
                    library._callees(found)
        return found


class Part(_Linking):
    """One function, of which no machine code is made until a kernel calls it."""

    codegen = SimpleNamespace(set_env=lambda *_: None)  # ours use no Python objects

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _get_module_for_linking(self) -> Any:
        """For a user's function, which numba links in its own way."""
        module = self._final_module.clone()
        self._link_callees_into(module)
        for function in module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"
        return module


class Whole(_Linking):
    """A kernel, its entry from Python, and all that it calls."""

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration:
                function.attributes.add("noinline")  # or its entry would hold a second copy
        super().add_ir_module(module)

    def finalize(self) -> None:
        own = {each.name for each in _definitions(self._final_module)}
        self._link_callees_into(self._final_module)
        self._linking_libraries.clear()
        for each in _definitions(self._final_module):
            if each.name not in own:
                each.linkage = "internal"  # so that it goes once it is inlined
        super().finalize()

    def _optimize_final_module(self) -> None:
        builder = self._pass_builder()
        tidying = llvm.create_new_module_pass_manager()
        tidying.add_sroa_pass()
        tidying.add_instruction_combine_pass()
        tidying.add_simplify_cfg_pass()
        for passes in tidying, builder.getModulePassManager():
            passes.run(self._final_module, builder)

    def _pass_builder(self) -> Any:
        return self._codegen._pass_builder()


class Search(Whole):
    """A kernel that takes a search's state. It is large, and its long loops are in `Lanes`."""

    def add_ir_module(self, module: Any) -> None:
        if module.name == "wrapper":  # thousands of instructions, which run once a call
            for function in module.functions:
                if not function.is_declaration:
                    function.attributes.add("optnone")
        super().add_ir_module(module)

    def _pass_builder(self) -> Any:
        tuning = llvm.create_pipeline_tuning_options(speed_level=min(config.OPT, 2))
        tuning.loop_vectorization = False
        return llvm.create_pass_builder(self._codegen._tm, tuning)


def _definitions(module: Any) -> list[Any]:
    symbols = *module.functions, *module.global_variables
    return [each for each in symbols if not each.is_declaration]
