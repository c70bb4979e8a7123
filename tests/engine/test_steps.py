"""The parsed SQL files are kept between runs, and what is kept is never trusted blindly."""

import pytest

from calltide.engine import sql_reading, steps

read_steps = steps.all_steps.__wrapped__


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setattr(steps, "KEPT", tmp_path / "cache")
    read_steps()
    return steps.KEPT / steps.code_digest()


def test_a_second_run_parses_nothing(kept, monkeypatch):
    expected = steps.all_steps()
    monkeypatch.delattr(sql_reading, "read_step")
    assert read_steps() == expected


@pytest.mark.parametrize(
    "damage",
    [lambda whole: b"", lambda whole: whole[:-99], lambda whole: whole.replace(b"select", b"delete")],
)
def test_a_damaged_copy_is_replaced(kept, damage):
    damaged = damage(kept.read_bytes())
    kept.write_bytes(damaged)
    assert read_steps() == steps.all_steps()
    assert kept.read_bytes() != damaged


def test_a_copy_from_other_code_is_not_used(kept, monkeypatch):
    monkeypatch.setattr(steps, "code_digest", lambda: "newer")
    monkeypatch.setattr(sql_reading, "read_step", str.upper)
    assert read_steps()["calls"] == "CALLS"
