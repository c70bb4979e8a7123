"""The process behind `serve`. It prints its addresses or why it has none, and lives until its input ends."""

import os
import secrets
import socket
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
import uvicorn
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.web.bootstrap import load_config_options

from calltide.report.charts import BLUE
from calltide.report.live import show_report

HOST = "127.0.0.1"
OWN_NAMES = [HOST, "localhost"]
CONTENT_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"

# These outrank the user's own Streamlit configuration.
OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.showErrorLinks": False,
    "client.disableDataExport": True,  # The grid's own download would not guard text.
    "client.toolbarMode": "viewer",
    "global.developmentMode": False,
    "logger.level": "error",
    "runner.postScriptGC": False,
    "server.enableAgentApi": False,
    "server.enableCORS": True,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "theme.baseFontSize": 15,
    "theme.light.primaryColor": BLUE,
    "theme.light.textColor": "#1f2933",
    "theme.dark.primaryColor": BLUE,
    "theme.dark.backgroundColor": "#11161d",
    "theme.dark.secondaryBackgroundColor": "#1c232d",
}


def guard(app: ASGIApp, token: str, ticket: str) -> ASGIApp:
    """Every address starts with the token, which other accounts on this machine do not know.

    They can read a browser's command line, so that gets the ticket, which leads to the token once. Requests
    that another site's page makes are refused too, also through a name that it points at this machine.
    """
    tickets = {f"/{ticket}"}

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope["type"] != "lifespan":
            headers, path = Headers(scope=scope), scope["path"]
            own = f"http://{headers.get('host')}"
            if urlsplit(own).hostname not in OWN_NAMES or headers.get("origin", own) != own:
                answer = PlainTextResponse("Only the report's own pages may ask.", 403)
            elif path in tickets:
                tickets.clear()
                answer = RedirectResponse(f"/{token}/")
            elif path == f"/{token}/overview":  # Streamlit gives the first page no name.
                answer = RedirectResponse(f"/{token}/")
            elif not secrets.compare_digest(path[1 : len(token) + 1].encode(), token.encode()):
                answer = PlainTextResponse("Open the whole address that `calltide report` printed.", 403)
        await answer(scope, receive, send)

    return guarded


def leave_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


def main(path: Path, port: int) -> None:
    threading.Thread(target=leave_with_parent, daemon=True).start()
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        print(f"Cannot use port {port}: {reason}. Choose another with --port, or leave that out.", flush=True)
        os._exit(1)

    def report() -> None:
        show_report(path)

    token, ticket = secrets.token_hex(16), secrets.token_hex(16)
    app = guard(st.App(report), token, ticket)
    load_config_options(OPTIONS | {"server.baseUrlPath": token})
    site = f"http://{HOST}:{listener.getsockname()[1]}"
    print(f"{site}/{token} {site}/{ticket}", flush=True)
    headers = [("Content-Security-Policy", CONTENT_POLICY)]
    uvicorn.Server(uvicorn.Config(app, log_level="error", headers=headers)).run([listener])


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
