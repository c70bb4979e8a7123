"""How well each calling model fits the people in the public logs, where they are at hand."""

from collections.abc import Iterator

import calltide
from bench.harness import SHARED_DATA, WORK, Result

LOGS = ["friends_family", "nodobo/calls.csv", "collegemsg/CollegeMsg.txt", "copenhagen/sms.csv"]


def run() -> Iterator[Result]:
    for name in (name for name in LOGS if (SHARED_DATA / name).exists()):
        output = calltide.build(SHARED_DATA / name, WORK / "public.duckdb", only="model_comparison").path
        for row in calltide.query(output, "from model_comparison").to_pylist():
            passing, area, gain = row["not_rejected_share"], row["median_area"], row["median_held_out_gain"]
            figure = f"{passing:.1%} of {row['n_tested']} pass, median area {area:.3f}, held out {gain:+.3f}"
            verdict = "85%, 0.05, +0.11", passing >= 0.85 and area <= 0.05 and gain >= 0.11
            is_judged = (name, row["model"]) == ("friends_family", "best")
            yield Result(f"{name}, {row['model']}", figure, *(verdict if is_judged else ()))
