"""group_comparisons covers the indicators."""

from tests.network.graphs import as_rows, planted


def test_a_group_with_longer_calls_stands_out_in_that_indicator(build, tmp_path):
    rows = [
        (caller, callee, start, start.second + (600 if int(caller[1:]) < 20 else 1))
        for caller, callee, start, _ in as_rows(*planted(60, 400, size=20))
    ]
    facts = tmp_path / "facts.csv"
    facts.write_text(
        "number,plan\n" + "".join(f"p{i},{'flat' if i < 20 else 'metered'}\n" for i in range(60))
    )
    con = build(rows, only="group_comparisons", attributes=facts, subscribers="all")
    found = dict(
        con.execute("select measure, is_different from group_comparisons where value = 'flat'").fetchall()
    )
    assert found["call_duration_s"]
    assert not any(found[each] for each in ("call_night_share", "degree", "pagerank"))
