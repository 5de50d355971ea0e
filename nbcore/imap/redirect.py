"""The loopback port to which the browser brings an authorisation server's answer (RFC 8252)."""

import secrets
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Event
from urllib.parse import parse_qsl

from nbcore.account_values import AccountError
from nbcore.errors import CancelledError

WAIT_SECONDS = 600


class Redirect(ThreadingTCPServer):
    """It has threads because browsers open spare connections, and leave them silent."""

    daemon_threads = True
    timeout = 0.1

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Page)
        self.port = self.server_address[1]
        self.state = secrets.token_urlsafe()
        self.answer: dict[str, str] = {}

    def wait(self, cancelled: Event) -> dict[str, str]:
        deadline = time.monotonic() + WAIT_SECONDS
        while not self.answer:
            if cancelled.is_set():
                raise CancelledError
            if time.monotonic() > deadline:
                raise AccountError("The sign-in was not finished in the browser. Try again.")
            self.handle_request()
        return self.answer

    def handle_error(self, *details: object) -> None:
        """A browser that hangs up is no error of ours."""


class _Page(BaseHTTPRequestHandler):
    server: Redirect
    timeout = 30

    def do_GET(self) -> None:
        answer = dict(parse_qsl(self.path.partition("?")[2]))
        # Any web page can send the browser here, but only the real answer knows the state.
        if not secrets.compare_digest(answer.get("state", "").encode(), self.server.state.encode()):
            self.send_error(HTTPStatus.BAD_REQUEST, "Not the sign-in that Hamlight is waiting for")
            return
        try:
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.end_headers()
            self.wfile.write(b"You can close this page and go back to Hamlight.")
        finally:
            self.server.answer = answer

    def log_message(self, format: str, *details: object) -> None:
        """The request holds the code."""
