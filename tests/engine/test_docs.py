"""The docs' examples run, and their reference tables match the code."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import calltide
from calltide.settings import SETTINGS, parse_settings

ROOT = Path(__file__).parents[2]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), flags=re.DOTALL)


@pytest.fixture
def beside_results(tmp_path, whole, monkeypatch):
    shutil.copy(whole[-1], tmp_path / "calls.duckdb")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


TOPICS = ["cookbook.md", "building.md", "alerts.md", "churn.md", "network.md", "propagation.md"]


@pytest.mark.parametrize(
    "sql",
    [sql for page in TOPICS for sql in examples(page, "sql")],
    ids=lambda sql: sql.split("from ")[-1][:24],
)
def test_each_query_has_an_answer(whole, sql):
    assert len(calltide.query(whole[-1], sql)) > 0


@pytest.mark.parametrize("page", ["other-tools.md", "building.md", "cookbook.md"])
def test_the_python_examples_run(beside_results, page, capsys):
    (example,) = examples(page, "python")
    exec(example, {})
    assert capsys.readouterr().out


def test_the_client_and_attach_recipes_run(beside_results):
    assert b"star" in subprocess.check_output(*examples("other-tools.md", "sh"), shell=True)
    assert duckdb.connect().execute(*examples("other-tools.md", "sql")).fetchall()


def test_the_schema_reference_is_current(whole):
    generated = subprocess.check_output([sys.executable, ROOT / "docs/make_schema.py", whole[-1]], text=True)
    assert generated == (ROOT / "docs/schema.md").read_text()


def test_the_settings_table_gives_each_default():
    section = (ROOT / "docs/building.md").read_text().split("## Settings")[1].split("## ")[0]
    listed = dict(re.findall(r"^\| `(\w+)` \| `(.+?)` \|", section, flags=re.MULTILINE))
    assert parse_settings(listed) == {name: setting.default for name, setting in SETTINGS.items()}


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
