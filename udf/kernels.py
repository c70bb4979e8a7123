"""How numerical code is compiled, and where the compiled code is kept."""

from typing import Any

from numba import njit


def compiled(**options: Any) -> Any:
    """A decorator that compiles a function to run without the interpreter's lock, and keeps the result."""
    return njit(cache=True, nogil=True, **options)


kernel = compiled()
