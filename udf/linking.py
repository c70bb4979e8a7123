"""Has Numba turn each piece of code into machine code once.

On its own, Numba optimises every function and emits its machine code, and then does both again within each
caller, however indirect. Here only a `Unit` is optimised and emitted. A `Part`, such as a helper or Numba's
own `max`, stays as it was lowered until a unit takes it in, and one unit calls another by name.
"""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class Part(JITCodeLibrary):
    """`needs` has the saved form of each unit that the code calls, callees first."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.needs: dict[Any, None] = {}

    def add_linking_library(self, library: Any) -> None:
        self.needs |= getattr(library, "needs", {})
        if hasattr(library, "saved"):
            self.needs[library.saved] = None
            self._dynamic_globals += library._dynamic_globals
        else:
            super().add_linking_library(library)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        for library in dict.fromkeys(self._linking_libraries):
            self._final_module.link_in(library._get_module_for_linking(), preserve=True)
        self._finalized = True


class Unit(Part):
    """`saved` is its machine code, in the form that `load_unit` takes."""

    def finalize(self) -> None:
        super().finalize()
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr:  # A copy from a part.
                function.linkage = binding.Linkage.internal
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)
        self._finalize_final_module()
        self.saved = self.serialize_using_object_code()


@cache
def load_unit(codegen: Any, saved: Any) -> Any:
    """Make a unit's functions known by name in this process."""
    return codegen.unserialize_library(saved)


@contextmanager
def _making_parts(codegen: Any) -> Iterator[None]:
    """Numba holds its compiler's lock throughout, so no other code is affected."""

    def set_env(name: str, environment: Any) -> None:
        if codegen._engine.is_symbol_defined(name):
            type(codegen).set_env(codegen, name, environment)

    with ExitStack() as undo:
        if codegen._library_class is not Part:
            codegen._library_class, codegen.set_env = Part, set_env
            undo.callback(delattr, codegen, "_library_class")
            undo.callback(delattr, codegen, "set_env")
            if not gc.get_freeze_count():  # Spares the older objects a search for garbage.
                gc.freeze()
                undo.callback(gc.unfreeze)
        yield


class UnitCompiler(Compiler):
    """Compiles a function as a unit, and whatever else that takes as parts."""

    def compile_extra(self, function: Any) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = Unit(codegen, function.__qualname__)
        self.state.library.enable_object_caching()
        with _making_parts(codegen):
            return super().compile_extra(function)
