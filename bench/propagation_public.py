"""What the analysis of propagation finds in the public logs, where they are at hand, and in controls."""

from collections.abc import Iterator

import calltide
from bench.harness import SHARED_DATA, WORK, Result

OUTPUT = WORK / "public.duckdb"
LOGGED = WORK / "logged.csv"
LOGS = {
    "copenhagen/calls.csv": {},
    "copenhagen/sms.csv": {},
    "nodobo/calls.csv": {},
    "friends_family": {},
    "collegemsg/CollegeMsg.txt": {},
    "manufacturing_email/ia-radoslaw-email.edges": {"start": 4},
    "vast2008/CellPhoneCallRecords.csv": {},
}
DIRECTION = {
    "verdict": """select verdict, within_s, ratio, p_value, clearest_s,
        (select ratio from propagation_tests where statistic = 'relays') from propagation_verdict""",
    "after and before by lag": "select to_s, n_after, n_before from relay_lags",
}
LEADERS = {
    "leaders": "select count(*), count_if(is_significant), count_if(is_mass_sender) from leaders",
}
FIGURES = {
    "RPIs": "select count(*), max(n_subscribers), count_if(is_group_message) from rpis",
    "tree model's RPIs": "select sum(expected) from tree_model_sizes",
    "call-sequence model's RPIs": "select observed_rpis, expected_rpis from sequence_model",
    "stability": "select statistic, observed, by_activity, baseline from leader_stability",
    "co-location": "select n_pairs, n_met, expected, p_value from colocation where reason is null",
}
# The kept calls, moved so that their days begin at midnight.
CALLS = """
    select
        call_id, caller_id, callee_id, callers.number as caller, callees.number as callee,
        started_at - to_hours(epoch(min(started_at - day::timestamp) over ())::integer // 3600) as start,
        duration_s as duration
    from calls
    join subscribers as callers on callers.subscriber_id = caller_id
    join subscribers as callees on callees.subscriber_id = callee_id
"""
BACKWARDS = """
    select caller, callee, duration,
        timestamp '2024-01-01' + (timestamp '2024-01-01' - start) - to_seconds(coalesce(duration, 0)) as start
    from log
"""
# Habits and hours stay, and no call is left in the same week as the calls that its callee then made.
MOVED = """
    select caller, callee, duration, start + to_days(7 * (caller_id % 5)) as start
    from log where caller_id % 5 <> callee_id % 5
"""
SHUFFLED = """
    select caller, unnest(columns(* exclude (caller))) from (
        select
            caller, list(callee order by md5(call_id::varchar)) as callee,
            list(start order by call_id) as start, list(duration order by call_id) as duration
        from log group by caller
    )
"""
CONTROLS = {
    "backwards": (BACKWARDS, DIRECTION),
    "callers moved by whole weeks": (MOVED, DIRECTION),
    "each caller's callees shuffled": (SHUFFLED, LEADERS),
}


def figures(name: str, queries: dict[str, str]) -> Iterator[Result]:
    with calltide.connect(OUTPUT) as con:
        for about, query in queries.items():
            rows = (
                " ".join(f"{x:.4g}" if isinstance(x, float) else str(x) for x in row)
                for row in con.execute(query).fetchall()
            )
            yield Result(f"{name}, {about}", "; ".join(rows))


def build(log: object, tables: list[str], **options: object) -> None:
    OUTPUT.unlink(missing_ok=True)
    calltide.build(log, OUTPUT, only=tables, **options)


def run() -> Iterator[Result]:
    for name, options in LOGS.items():
        if not (SHARED_DATA / name).exists():
            continue
        build(SHARED_DATA / name, ["propagation_findings", "tree_model_sizes", "sequence_model"], **options)
        yield from figures(name, DIRECTION | LEADERS | FIGURES)
        with calltide.connect(OUTPUT) as con:
            con.sql("select number from subscribers where is_fully_logged").write_csv(str(LOGGED))
            logs = [con.sql(f"with log as ({CALLS}) {sql}").to_arrow_table() for sql, _ in CONTROLS.values()]
        for log, (about, (_, queries)) in zip(logs, CONTROLS.items(), strict=True):
            build(log, ["propagation_verdict", "leaders"], subscribers=LOGGED, day_start_hour=0)
            yield from figures(f"{name}, {about}", queries)
