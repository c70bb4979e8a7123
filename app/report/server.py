"""Serves the report until it is stopped."""

import subprocess
import sys
import webbrowser
from pathlib import Path

from calltide.database import store
from calltide.database.session import open_session
from calltide.errors import CalltideError

LAST_PORT = 65535


def serve(path: Path, port: int | None, open_browser: bool) -> None:
    """Streamlit starts only once in a process, so it gets its own, which ends when this one lets go of it."""
    with open_session() as con:
        store.attach(con, path, "results")
    if not 0 <= (port or 0) <= LAST_PORT:
        raise CalltideError(f"The port must be from 1 to {LAST_PORT}, not {port}.")
    command = [sys.executable, "-P", "-m", "calltide.report.web", str(path), str(port or 0)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, start_new_session=True) as process:
        assert process.stdout
        answer = process.stdout.readline().strip()
        if answer.startswith("http://"):
            address, ticket = answer.split()
            print(f"The report is at {address}\nPress Ctrl-C to stop it.", flush=True)
            if open_browser:
                webbrowser.open(ticket)
            answer = process.stdout.read()
    raise CalltideError(answer or "The report's server stopped.")
