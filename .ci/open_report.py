"""Serves a results file with the given Python, and opens every page of its report in Chromium."""

import sys

from calltide.report.live import PAGES
from tests.report.browser import chromium, go_to, served, wait_until_drawn

python, path = sys.argv[1:]
with served(path, python=python) as (_, url), chromium() as browser:
    tab = browser.new_page()
    tab.goto(url)
    wait_until_drawn(tab, PAGES[0].title)
    for page in PAGES:
        go_to(tab, page.title)
        assert not tab.locator("[data-testid=stException], .notice.error").count(), page.title
print(f"All {len(PAGES)} pages were drawn.")
