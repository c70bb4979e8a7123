"""What the analysis of propagation finds in the public logs, where they are at hand."""

from collections.abc import Iterator

import calltide
from bench.harness import SHARED_DATA, WORK, Result

LOGS = {
    "copenhagen/calls.csv": {},
    "copenhagen/sms.csv": {},
    "nodobo/calls.csv": {},
    "friends_family": {},
    "collegemsg/CollegeMsg.txt": {},
    "manufacturing_email/ia-radoslaw-email.edges": {"start": 4},
    "vast2008/CellPhoneCallRecords.csv": {},
}
FIGURES = {
    "RPIs": "select count(*), median(n_subscribers), max(n_subscribers) from rpis",
    "chance": """select statistic, observed, ratio, p_value from propagation_tests
        where statistic in ('relays', 'rpis', 'deep_rpis', 'giant_share')""",
    "relay ratio by window": "select window_s, ratio from window_sweep where statistic = 'relays'",
    "tree model's RPIs": "select topology, sum(observed), sum(expected) from tree_model_sizes group by 1",
    "call-sequence model's RPIs": "select observed_rpis, expected_rpis from sequence_model",
    "stability": "select statistic, observed, baseline, p_value from leader_stability",
    "co-location": "select n_pairs, n_met, expected, p_value from colocation where reason is null",
    "findings": "select finding from propagation_findings",
}


def run() -> Iterator[Result]:
    output = WORK / "public.duckdb"
    tables = ["propagation_findings", "window_sweep", "tree_model_sizes", "sequence_model"]
    for name, options in LOGS.items():
        if (SHARED_DATA / name).exists():
            calltide.build(SHARED_DATA / name, output, only=tables, **options)
            with calltide.connect(output) as con:
                for about, query in FIGURES.items():
                    rows = (
                        " ".join(f"{x:.4g}" if isinstance(x, float) else str(x) for x in row)
                        for row in con.execute(query).fetchall()
                    )
                    yield Result(f"{name}, {about}", "; ".join(rows))
