"""The cache of compiled code, tried on a small package of its own."""

import os
import subprocess
import sys

import pytest

FILES = {
    "__init__.py": "",
    "constants.py": "STEP = 1\n",
    "unrelated.py": "",
    "steps.py": """
from calltide.udf.kernels import helper, kernel, shared_helper
from toy.constants import STEP

@shared_helper
def add(x, y):
    return x + y

@helper
def step(x):
    return add(x, STEP)

@kernel
def single_step(x):
    return step(x)
""",
    "main.py": """
from calltide.udf.kernels import kernel
from toy.steps import single_step, step

@kernel
def double_step(x):
    return step(single_step(x))
""",
}
RUN = "from toy.main import double_step as f; print(f({}), 'cached' if f.stats.cache_hits else 'compiled')"


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "toy").mkdir()
    for name, text in FILES.items():
        (tmp_path / "toy" / name).write_text(text)
    return tmp_path


def start(folder, code, **variables):
    variables = {"NUMBA_CACHE_DIR": str(folder / "cache"), **variables}
    command = [sys.executable, "-B", "-W", "error", "-c", code]
    return subprocess.Popen(
        command, cwd=folder, env=os.environ | variables, stdout=subprocess.PIPE, text=True
    )


def run(folder, argument=0, **variables):
    return start(folder, RUN.format(argument), **variables).communicate()[0].strip()


def test_only_a_change_to_what_a_kernel_imports_compiles_it_again(toy):
    assert run(toy) == "2 compiled"
    (toy / "toy/unrelated.py").write_text("STEP = 3\n")
    assert run(toy) == "2 cached"
    (toy / "toy/constants.py").write_text("STEP = 5\n")
    assert run(toy) == "10 compiled"


def test_two_processes_at_once_keep_both_their_signatures_and_damage_is_mended(toy):
    for process in [start(toy, RUN.format(argument)) for argument in (0, 0.5)]:
        process.communicate()
    assert (run(toy, 0), run(toy, 0.5)) == ("2 cached", "2.5 cached")
    for path in (toy / "cache/calltide").iterdir():
        path.write_bytes(path.read_bytes()[:100])
    assert run(toy) == "2 compiled"


def test_a_kernel_compiled_against_a_cached_one_loads_without_it(toy):
    start(toy, "from toy.steps import single_step; single_step(0)").communicate()
    [callee] = (toy / "cache/calltide").iterdir()
    assert run(toy) == "2 compiled"
    callee.unlink()
    assert run(toy) == "2 cached"


def test_a_host_program_can_compile_what_a_kernel_has_compiled(toy):
    host = "numba.njit(lambda x: m.double_step(x) + m.step(x))"
    code = f"import numba, toy.main as m; m.double_step(0); print({host}(0))"
    assert start(toy, code).communicate()[0] == "3\n"


def test_nowhere_to_write_is_no_error(toy):
    (toy / "file").write_text("")
    nowhere = str(toy / "file/home")
    assert run(toy, NUMBA_CACHE_DIR="", HOME=nowhere, XDG_CACHE_HOME=nowhere) == "2 compiled"


def test_a_host_programs_own_code_is_cached_as_numba_does_it(toy):
    (toy / "host.py").write_text("import numba, toy.main\nnumba.njit(cache=True)(lambda: 1)()\n")
    start(toy, "import host", NUMBA_CACHE_DIR="").communicate()
    assert list(toy.glob("__pycache__/host.*.nbi"))


AHEAD = """
from calltide.udf.ahead import compiling_ahead
from calltide.udf import load
from calltide.udf.hmm.two_states import maximise
from calltide.udf.kernels import COMPILERS

with compiling_ahead(["fit_threshold"]):
    assert not COMPILERS
with compiling_ahead(["fit_likelihood"]):
    load("fit_likelihood")([10.0, 20, 40, 3000, 9000] * 20)
print(len(COMPILERS), len(maximise.stats.cache_hits), None in [each.poll() for each in COMPILERS.values()])
"""


def test_a_second_process_compiles_once_for_a_build_that_needs_it_and_ends_with_it(toy):
    assert [start(toy, AHEAD).communicate()[0] for _ in range(2)] == ["1 1 False\n", "0 1 False\n"]
