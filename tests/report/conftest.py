import duckdb
import pytest

import calltide

# Numbers that Markdown, HTML or a spreadsheet would change. The images would come from the report itself.
NUMBER = """case hash({0}) % 4
    when 0 then '*31#0770*' || {0}[5:]
    when 1 then '![' || {0}[5:] || '](/fetched.png)'
    when 2 then '<img src=/fetched.png alt=' || {0}[5:] || '>'
    else '=HYPERLINK("$it''s-' || {0}[5:] || '")'
end"""


@pytest.fixture(scope="session")
def report_settings():
    return {"replicas": 19, "null_replicas": 9, "churn_silent_days": 10, "min_gaps": 250}


@pytest.fixture(scope="session")
def awkward_log(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "log.parquet"
    log = duckdb.read_parquet(str(calltide.simulate(path, subscribers=400, days=50, calls_per_day=2.0)))
    numbers = ", ".join(f"{NUMBER.format(column)} as {column}" for column in ("caller", "callee"))
    return log.project(f"* replace ({numbers})").to_arrow_table()


@pytest.fixture(scope="session")
def full(tmp_path_factory, awkward_log, report_settings):
    """A file with every table."""
    path = tmp_path_factory.mktemp("report") / "*calls*.duckdb"
    return calltide.build(awkward_log, path, threads=1, settings=report_settings).path


@pytest.fixture(scope="session")
def browser():
    from tests.report.browser import CHROMIUM, chromium

    if not CHROMIUM:
        pytest.skip("there is no Chromium on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def tab(browser):
    """A tab that may ask only the page's own server, and for no image that an identifier names."""
    context = browser.new_context(viewport={"width": 1400, "height": 900})
    context.set_default_timeout(60_000)
    faults = []

    def check(request):
        if (
            not request.url.startswith(("http://127.0.0.1:", "file:", "blob:", "data:"))
            or "fetched" in request.url
        ):
            faults.append(request.url)

    context.on("request", check)
    context.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    context.on("weberror", lambda error: faults.append(error.error.message))
    yield context.new_page()
    context.close()
    assert faults == []
