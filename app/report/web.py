"""The process behind `serve`. It prints its address, or why it has none, and lives until its input closes."""

import os
import socket
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
import uvicorn
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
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
    "server.baseUrlPath": "",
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


def own_pages_only(app: ASGIApp) -> ASGIApp:
    """Refuse requests that another site's page makes, also through a name that it points at this machine."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            own = f"http://{headers.get('host')}"
            if urlsplit(own).hostname not in OWN_NAMES or headers.get("origin", own) != own:
                return await PlainTextResponse("Only the report's own pages may ask.", 403)(
                    scope, receive, send
                )
        return await app(scope, receive, send)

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

    app = st.App(report, middleware=[Middleware(own_pages_only)])
    load_config_options(OPTIONS)
    print(f"http://{HOST}:{listener.getsockname()[1]}", flush=True)
    headers = [("Content-Security-Policy", CONTENT_POLICY)]
    uvicorn.Server(uvicorn.Config(app, log_level="error", headers=headers)).run([listener])


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
