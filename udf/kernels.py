"""How numerical code is compiled, and where the compiled code is kept.

Numba's own cache looks only at a kernel's file, so it would go on running a helper's old code after an
upgrade. It also numbers its files, and two processes can pick one number. Here each compiled kernel is one
file, named by a hash of all that its code depends on.
"""

import ast
import hashlib
import os
import pickle
import sys
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from subprocess import Popen
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import Compiler, CompileResult
from numba.core.registry import CPUDispatcher
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from calltide.udf.linking import UnitCompiler, load_unit

VERSIONS = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__
COMPILERS: dict[str, Popen[bytes]] = {}  # Other processes whose work is worth waiting for, by package.


@cache
def source_hash(module: str) -> str:
    """A hash of a module's source, and of every module of its package that it imports, however indirectly."""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    imported = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            members = (f"{node.module}.{alias.name}" for alias in node.names)
            imported |= {name if name in sys.modules else str(node.module) for name in members}
    ours = sorted(name for name in imported if name.split(".")[0] == module.split(".")[0])
    return hashlib.sha256(source + "".join(map(source_hash, ours)).encode()).hexdigest()


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def cache_folder() -> Path:
    """Under NUMBA_CACHE_DIR if that is set, and else in the user's cache folder."""
    chosen = numba.config.CACHE_DIR
    return Path(chosen, "calltide") if chosen else user_cache_path("calltide", appauthor=False).expanduser()


class KernelCache(NullCache):
    """One kernel's compiled forms. What cannot be read is compiled again, and what cannot be kept is not."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.name = f"{function.__module__}.{function.__qualname__}"
        self.stem = _digest(self.name, source_hash(function.__module__), VERSIONS)

    def path(self, signature: Any, codegen: Any) -> Path:
        return cache_folder() / f"{self.stem}-{_digest(codegen.magic_tuple(), str(signature))}.kernel"

    def is_empty_and_writable(self) -> bool:
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        return os.access(cache_folder(), os.W_OK) and not any(cache_folder().glob(f"{self.stem}-*.kernel"))

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            path = self.path(signature, context.codegen())
            for package, process in list(COMPILERS.items()):
                while self.name.startswith(package) and process.poll() is None and not path.exists():
                    time.sleep(0.01)
            needs, parts = pickle.loads(path.read_bytes())
        except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):  # RuntimeError: there is no home.
            return None
        for saved in needs:
            load_unit(context.codegen(), saved)
        result = CompileResult._rebuild(context, *parts)
        result.library.needs, result.library.saved = needs, parts[0]
        return result

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # The code holds addresses in this process.
            return
        with suppress(OSError, RuntimeError):
            path = self.path(signature, result.codegen)
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = path.with_suffix(f".{uuid.uuid4().hex}")
            draft.write_bytes(dumps((result.library.needs, result._reduce())))
            draft.replace(path)


class Dispatcher(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba would compile a function anew for each constant that is passed to it."""
        return super().get_call_template(tuple(map(numba.types.unliteral, args)), kws)


def _compile(function: Callable[..., Any], pipeline: Any = Compiler, **options: Any) -> Any:
    options |= {"nopython": True, "no_cfunc_wrapper": True}
    return Dispatcher(function, targetoptions=options, pipeline_class=pipeline)


def compiled(nogil: bool = True, **options: Any) -> Any:
    """A decorator that compiles a function and keeps the result. By default it runs without Python's lock."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = _compile(function, UnitCompiler, nogil=nogil, **options)
        dispatcher._cache = KernelCache(function)
        return dispatcher

    return decorate


kernel = compiled()
# As in NumPy, a division by zero gives an infinity or NaN and not an error.
float_kernel = compiled(error_model="numpy")
# For microseconds of work: handing the interpreter's lock to another thread would take longer.
brief_kernel = compiled(nogil=False, error_model="numpy")

# Only kernels call these, and they compile faster for it. Their code is kept within their callers'.
# A `helper` may not make or return an array, so it skips Numba's reference counting. An `allocator` may.
allocator: Any = partial(_compile, error_model="numpy", no_cpython_wrapper=True)
helper: Any = partial(allocator, _nrt=False)
inlined: Any = partial(helper, forceinline=True)
# The same for large ones that several kernels call: they are compiled once, and not within each.
shared_allocator: Any = partial(allocator, pipeline=UnitCompiler)
shared_helper: Any = partial(helper, pipeline=UnitCompiler)
