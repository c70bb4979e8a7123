import shutil

import pytest

import calltide
from tests.engine.logs import ONLY, random_rows, write_log


@pytest.fixture
def log(tmp_path):
    return write_log(tmp_path / "log.csv", random_rows(0))


@pytest.fixture
def late(tmp_path):
    return write_log(tmp_path / "late.csv", random_rows(1, days=[6]))


def built(tmp_path_factory, **logs):
    folder = tmp_path_factory.mktemp("built")
    files = [write_log(folder / f"{name}.csv", rows) for name, rows in logs.items()]
    return calltide.build(files, folder / "calls.duckdb", only=ONLY).path


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    return built(tmp_path_factory, log=random_rows(0))


@pytest.fixture
def results(tmp_path, log, pristine):
    """A build of `log`."""
    return shutil.copy(pristine, tmp_path / "calls.duckdb")


@pytest.fixture(scope="session")
def both(tmp_path_factory):
    """A build of `log` and `late`."""
    return built(tmp_path_factory, log=random_rows(0), late=random_rows(1, days=[6]))


@pytest.fixture(scope="session")
def whole(tmp_path_factory):
    """A simulated log, cut into its first 49 days and its last, and a build of every table from both."""
    import duckdb

    folder = tmp_path_factory.mktemp("whole")
    log = duckdb.read_parquet(
        str(calltide.simulate(folder / "log.parquet", subscribers=400, days=50, calls_per_day=2.0))
    )
    is_early = "start < (select max(start)::date from log)"
    log.filter(is_early).write_parquet(str(folder / "early.parquet"))
    log.filter(f"not {is_early}").write_parquet(str(folder / "late.parquet"))
    options = {"settings": {"replicas": 19, "null_replicas": 9, "churn_silent_days": 10, "min_gaps": 250}}
    log.aggregate("caller as number, 'tariff ' || hash(caller) % 2 as tariff", "caller").write_csv(
        str(folder / "people.csv")
    )
    options["attributes"] = folder / "people.csv"
    inputs = [folder / "early.parquet", folder / "late.parquet"]
    return inputs, options, calltide.build(inputs, folder / "calls.duckdb", threads=1, **options).path
