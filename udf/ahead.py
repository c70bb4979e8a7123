"""Compiles the hidden Markov models' kernels on a second core, while a first build compiles the rest."""

import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from calltide.udf import MODULES

PACKAGE = "calltide.udf.hmm."


@contextmanager
def compiling_ahead(udfs: Iterable[str]) -> Iterator[None]:
    """Run this module in another process, if some of `udfs` would have to compile those kernels."""
    with ExitStack() as stack:
        if any(MODULES[name].startswith(PACKAGE) for name in udfs):
            from calltide.udf.hmm.two_states import maximise
            from calltide.udf.kernels import COMPILERS

            with suppress(OSError, RuntimeError):  # Kernels compile where they are called, as ever.
                if maximise._cache.is_empty_and_writable():
                    command = [sys.executable, "-P", "-m", __name__]
                    COMPILERS[PACKAGE] = process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
                    stack.enter_context(process)
                    stack.callback(process.kill)
        yield


def call_each_kernel() -> None:
    """In the order in which a build needs them."""
    import numpy as np

    from calltide.udf.hmm.likelihood import burst_chances, fit_likelihood
    from calltide.udf.hmm.study import best_process_test

    gaps = np.tile([10.0, 20, 40, 3000, 9000], 20)
    for function in best_process_test, burst_chances, fit_likelihood:
        function(gaps)


if __name__ == "__main__":
    call_each_kernel()
