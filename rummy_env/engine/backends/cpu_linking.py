"""Optimising a kernel once, as a whole.

Numba would optimise each function and make machine code of it, then do both again in each caller.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary


class InnerLibrary(JITCodeLibrary):
    """A function that only compiled code calls. It stays as it was written until it is linked."""

    def add_llvm_module(self, module: Any) -> None:
        self._final_module = module

    def finalize(self) -> None:
        self._finalized = True


class KernelLibrary(JITCodeLibrary):
    """A function that Python calls, with all that it reaches."""

    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)

    def add_linking_library(self, library: Any) -> None:
        # Callers go first, because the linker leaves out a function that nothing calls yet.
        if library not in self._linking_libraries:
            super().add_linking_library(library)
            for callee in library._linking_libraries:
                self.add_linking_library(callee)

    def _optimize_final_module(self) -> None:
        options = llvm.create_pipeline_tuning_options(speed_level=3)
        self._tune(options)
        passes = llvm.create_pass_builder(self.codegen._tm, options)
        passes.getModulePassManager().run(self._final_module, passes)

    def _tune(self, options: Any) -> None:
        """LLVM's usual options suit most kernels."""


class EngineLibrary(KernelLibrary):
    """One of the engine's kernels, whose loops are short and whose calls would be much of its time.

    Others would take longer to compile this way, and run no faster.
    """

    def _tune(self, options: Any) -> None:
        options.loop_vectorization, options.slp_vectorization = False, True
        # With no other callers, a function may be merged into its own, or have its arguments
        # changed. An `internal` one would keep its name, and another kernel would find and call it.
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.private
