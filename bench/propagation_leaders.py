"""Whether planted RPIs and leaders are found, and whether anybody stands out where none is planted."""

from collections.abc import Iterator

from bench.harness import WORK, Result
from tests.propagation.truth import score

PLANTED = (101, 126, 1.1), (102, 30, 1.1), (103, 30, 3), (104, 30, 13)  # Seed, days and calls a day.


def run() -> Iterator[Result]:
    for contact_share in 0, 1:
        for seed, days, rate in PLANTED:
            got = score(
                WORK,
                seed=seed,
                subscribers=10_000,
                days=days,
                calls_per_day=rate,
                leader_contact_share=contact_share,
            )
            figure = (
                f"of {got.n_rpis:,} RPIs {got.found:.0%} found, {got.whole:.0%} whole;"
                f" {got.precision:.0%} of the top {got.n_leaders} ({got.by_strength:.0%} by strength)"
                f"; {got.n_significant} significant, {got.n_false} of them falsely"
            )
            least = max(got.by_strength, 0.5)
            is_met = got.precision >= least and got.n_false <= 0.1 * got.n_significant
            work = f"{days} days, {rate} calls a day, {contact_share:.0%} to contacts"
            yield Result(work, figure, f"{least:.0%} of the top, 10% false", is_met)
    for rate in 1.1, 3, 13:
        options = {
            "subscribers": 1000,
            "days": 30,
            "calls_per_day": rate,
            "leaders": 0,
            "returned_share": 0.25,
        }
        n = sum(score(WORK, seed=seed, **options).n_significant > 0 for seed in range(40))
        yield Result(
            f"None planted, {rate} calls a day",
            f"{n} of 40 logs have a significant leader",
            "at most 5%",
            n <= 2,
        )
