"""Calls that were tried, and rows of the kind that is not analysed."""

PHONES = """user,other,direction,kind,time,duration
ann,bob,out,call,2024-05-06 10:00:00,0
bob,ann,missed,call,2024-05-06 10:00:03,0
ann,bob,out,call,2024-05-06 11:00:00,30
bob,ann,missed,call,2024-05-06 11:00:03,0
bob,cy,missed,call,2024-05-06 12:00:00,0
bob,cy,missed,call,2024-05-06 12:00:00,0
bob,withheld,missed,call,2024-05-06 13:00:00,0
bob,cy,missed,call,1980-01-06 13:00:00,0
ann,bob,out,text,2024-05-06 14:00:00,
bob,ann,in,text,2024-05-06 14:00:05,
"""


def test_attempts_follow_the_rules_for_calls(build, write):
    con = build(write(PHONES), only=["attempts", "kept_records"])
    query = "select caller, callee, hour(started_at), is_answered, duration_s from attempts order by 3"
    assert con.execute(query).fetchall() == [
        ("ann", "bob", 10, False, None),
        ("ann", "bob", 11, True, 30),
        ("cy", "bob", 12, False, None),
    ]
    assert con.execute("select reason, count(*) from excluded_rows group by 1 order by 1").fetchall() == [
        ("left out by the kinds setting", 2),
        ("unanswered", 7),
    ]
    kept = "select hour(started_at), is_text from internal.kept_records order by 1"
    assert con.execute(kept).fetchall() == [(11, False), (14, True)]
