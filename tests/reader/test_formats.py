"""Known exports and phone logs."""

import pytest

from calltide.errors import CalltideError

START, ANSWER, END = "2024-05-06 10:00:00", "2024-05-06 10:00:08", "2024-05-06 10:01:08"
ASTERISK = f'"","201","600","internal","""A, B"" <201>","PJSIP/1","PJSIP/2","Dial","PJSIP/2,30","{START}",'
FREESWITCH = f'"Desk","201","600","default","{START}",'
# Each has one answered call of 60 seconds from 201 to 600, and then a row that is none.
EXPORTS = {
    "Asterisk": f'{ASTERISK}"{ANSWER}","{END}",68,60,"ANSWERED","DOCUMENTATION","1714989600.1",""\n'
    f'{ASTERISK},"{END}",68,0,"BUSY","DOCUMENTATION"\n',
    "FreeSWITCH": f'{FREESWITCH}"{ANSWER}","{END}","68","60","NORMAL_CLEARING","u","","","PCMU","PCMU"\n'
    f'{FREESWITCH}"","{END}","68","5","NORMAL_CLEARING","u","","","PCMU","PCMU"\n',
    "Cisco CUCM": "cdrRecordType,dateTimeOrigination,callingPartyNumber,originalCalledPartyNumber,"
    "finalCalledPartyNumber,dateTimeConnect,duration\n"
    "INTEGER,INTEGER,VARCHAR(50),VARCHAR(50),VARCHAR(50),INTEGER,INTEGER\n"
    "1,1714989600,201,500,600,1714989608,60\n1,1714989700,201,500,600,0,5\n",
    "Twilio": "sid,parent_call_sid,to,from,status,start_time,duration,direction\n"
    'CA1,,600,201,completed,"Mon, 06 May 2024 10:00:00 +0000",60,inbound\n'
    "CA2,CA1,600,201,no-answer,2024-05-06T10:05:00Z,5,outbound-dial\n",
    "bandicoot": "interaction,direction,correspondent_id,datetime,call_duration,antenna_id\n"
    f"call,out,600,{START},60,7\ncall,in,600,{END},0,7\n",
    "FlowKit": "id,msisdn,msisdn_counterpart,outgoing,datetime,duration,location_id\n"
    f"1,600,201,f,{START}+00,60,7\n2,201,600,t,{END}+00,0,7\n",
    "cider": "txn_type,caller_id,recipient_id,timestamp,duration,caller_antenna,recipient_antenna\n"
    f"call,201,600,{START},60,7,8\ncall,201,600,{END},0,7,8\n",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_needs_no_options(read, write, name):
    result = read(write(EXPORTS[name], "201"))
    assert result.staged.reading["format"] == name
    assert result.calls == [("201", "600", START, 60)]
    assert [reason for _, reason in result.excluded] == ["unanswered"]
    call = result.rows[0]
    assert call.ring_s == (8 if name in ("Asterisk", "FreeSWITCH", "Cisco CUCM") else None)
    assert call.cell == ("7" if name in ("bandicoot", "cider") else None)
    assert call.logged_by_caller == {"bandicoot": True, "FlowKit": False}.get(name)
    assert result.staged.has_local_time == (name not in ("Cisco CUCM", "Twilio", "FlowKit"))


def test_an_option_overrides_a_format(read):
    assert read(EXPORTS["Cisco CUCM"], callee="originalCalledPartyNumber").calls[0][1] == "500"


@pytest.mark.parametrize(
    ("header", "words", "options"),
    [
        ("user,other,direction", ("Outgoing", "Incoming", "Missed"), {}),
        ("user,other,direction", ("Outgoing", "Incoming", "Missed"), {"caller": "user", "callee": "other"}),
        ("msisdn,other party,call type", ("MOC", "MTC", "Incoming - no answer"), {}),
        ("x,y,z", ("out", "in", "rejected"), {"owner": "x", "other": "y", "direction": "z"}),
        ("x,number,type", ("2", "1", "3"), {}),
    ],
)
def test_direction_says_who_called(read, write, header, words, options):
    text = f"{header},time\n" + "".join(f"ann,bob,{word},{START}\n" for word in words)
    result = read(write(text, "ann.csv"), **options)
    assert [call[:2] for call in result.calls] == [("ann", "bob"), ("bob", "ann")]
    assert result.excluded == [(4, "unanswered")]


def test_a_direction_does_not_turn_named_parties_round(read):
    assert read(f"from,to,direction,time\na,b,inbound,{START}\n").calls == [("a", "b", START, None)]


def test_an_unknown_direction_is_not_guessed(read):
    with pytest.raises(CalltideError, match="--direction"):
        read(f"user,other,direction,time\na,b,1,{START}\n")


def test_phone_logs_of_one_name_are_not_one_person(read, write):
    with pytest.raises(CalltideError, match="--owner"):
        read([write(EXPORTS["bandicoot"], f"{owner}/calls.csv") for owner in ("ann", "bob")])


def test_kinds(read):
    rows = [f"a,b,{START},{rest}\n" for rest in ["voice,5"] * 300 + ["SMS,0", "GPRS,9"]]
    result = read("from,to,time,type,duration\n" + "".join(rows))
    assert [(row.is_text, row.reason) for row in result.rows[-3:]] == [
        (False, None),
        (True, None),
        (False, "neither a call nor a text"),
    ]


@pytest.mark.parametrize(
    ("name", "values", "options"),
    [
        ("status", ("completed", "USER_BUSY"), {}),
        ("is_missed", ("0", "1"), {}),
        ("Connected", ("Yes", "No"), {}),
        ("x", ("ok", "no answer"), {"status": "x"}),
        ("is_sms", ("false", "true"), {}),
        ("channel", ("voice", "sms"), {}),
        ("x", ("Call", "Text message"), {"kind": "x"}),
    ],
)
def test_a_column_tells_which_rows_are_answered_calls(read, name, values, options):
    rows = read(f"from,to,time,{name}\n" + "".join(f"a,b,{START},{v}\n" for v in values), **options).rows
    assert [not row.reason and not row.is_text for row in rows] == [True, False]
