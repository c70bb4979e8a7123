"""How long each page of the report takes to draw in Chromium, on a small file and on 20 million calls."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench.harness import Result
from bench.logs import results
from calltide.report.live import PAGES
from tests.report.browser import CHROMIUM, chromium, go_to, served, wait_until_drawn

SMALL, LARGE = 200_000, 20_000_000
ROUNDS = 5
MOST_SECONDS = 1.5
MOST_GROWTH_S = 0.3


def page_seconds(path: Path) -> dict[str, float]:
    """From the click until the last chart stands. The first round, which loads scripts, is dropped.

    The report keeps no results between pages, so every round queries the file afresh.
    """
    times: dict[str, list[float]] = {page.title: [] for page in PAGES}
    with served(path) as (_, url), chromium() as browser:
        tab = browser.new_page(viewport={"width": 1400, "height": 900})
        tab.goto(f"{url}/{PAGES[-1].slug}")
        wait_until_drawn(tab, PAGES[-1].title)
        for title in list(times) * (1 + ROUNDS):
            start = time.perf_counter()
            go_to(tab, title)
            times[title].append(time.perf_counter() - start)
            assert not tab.locator("[data-testid=stException], .error, .notice pre").count(), (
                f"{title} is incomplete"
            )
    return {title: median(seconds[1:]) for title, seconds in times.items()}


def run() -> Iterator[Result]:
    if not CHROMIUM:
        yield Result("skipped", "there is no Chromium on PATH")
        return
    small, large = page_seconds(results(SMALL)), page_seconds(results(LARGE))
    for title, seconds in large.items():
        yield Result(
            title,
            f"{seconds:.2f} s on {LARGE:,} calls, {small[title]:.2f} s on {SMALL:,}",
            f"about a second ({MOST_SECONDS} s), and within {MOST_GROWTH_S} s of the small file",
            seconds <= min(MOST_SECONDS, small[title] + MOST_GROWTH_S),
        )
