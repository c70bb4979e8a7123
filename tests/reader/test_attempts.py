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


def test_the_legs_of_a_call_are_one_attempt_even_in_two_files(build, write):
    header = "calldate,src,dst,lastapp,billsec,disposition,linkedid\n"
    legs = [
        "10:00:00,9,201,Dial,0,NO ANSWER,1.1",
        "10:00:20,9,202,Dial,0,NO ANSWER,1.1",
        "10:00:40,9,202,VoiceMail,20,ANSWERED,1.1",
        "11:00:00,8,201,Dial,0,NO ANSWER,2.1",
        "11:00:00,8,600,Dial,70,ANSWERED,2.1",
        "11:00:02,8,202,Dial,60,ANSWERED,2.1",
    ]
    files = [write(header + "".join(f"2024-05-06 {leg}\n" for leg in legs[n::2]), f"{n}.csv") for n in (0, 1)]
    con = build(files, only=["attempts"])
    attempts = con.execute("select caller, callee, duration_s from attempts order by started_at").fetchall()
    assert attempts == [("9", "201", None), ("8", "202", 60)]
    assert con.execute("select reason, count(*) from excluded_rows group by 1 order by 1").fetchall() == [
        ("another leg of the call", 3),
        ("no caller or callee", 1),
        ("unanswered", 1),
    ]


def test_texts_in_one_minute_repeat_only_across_files(build, write):
    text = "from,to,type,time\n" + "a,b,sms,2024-05-06 10:00\n" * 2
    con = build(
        [write(text, "1"), write(text + "a,b,sms,2024-05-06 10:00", "2")], only=["calls"], kinds="texts"
    )
    assert con.execute("select count(*) from calls").fetchall() == [(3,)]
