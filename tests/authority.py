"""An OAuth authorisation server on loopback, a provider that uses it, and a user's browser."""

import base64
import hashlib
import json
import secrets
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode
from urllib.request import urlopen

import pytest

from nbcore.imap import provider_table
from nbcore.imap.provider_table import Authority, Provider
from tests.dovecot import Dovecot

CLIENT_ID = "a-registered-client"
SCOPE = "mail offline_access"


class AuthorisationServer:
    """As strict as any: a code or a refresh token works once. Tokens are as long as Microsoft's."""

    def __init__(self):
        self.tokens, self.codes = {}, {}
        self.reset()
        self.plain, self.secure = (ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in "12")
        self.plain.authority = self.secure.authority = self

    def reset(self):
        self.refresh_tokens = {}
        self.client_secret = None
        self.rotates = True
        self.consents = True
        self.signed_in_as = None  # else whoever was hinted at
        self.outage = None  # a status and a body

    def serve(self, dovecot):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(dovecot.root / "server.pem")
        self.secure.socket = context.wrap_socket(self.secure.socket, server_side=True)
        self.url = f"https://127.0.0.1:{self.secure.server_port}"
        self.trust = ssl.create_default_context(cafile=dovecot.certificate)
        for server in (self.plain, self.secure):
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        for server in (self.plain, self.secure):
            server.shutdown()
            server.server_close()

    def offer(self, monkeypatch, password=None, **changes):
        """Make example.org the only provider, so that nothing can reach a real one."""
        urls = f"{self.url}/authorise", f"{self.url}/token"
        authority = Authority("Example", *urls, SCOPE, "127.0.0.1", {}, False, "")
        provider = Provider("example", "Example Mail", "127.0.0.1", "example.org", password)
        provider = provider._replace(advice="Ask Bo.", authority=authority._replace(**changes))
        monkeypatch.setattr(provider_table, "PROVIDERS", [provider])

    def browse(self, url):
        """Follow a link and its redirect, beside the program that waits for it."""
        assert url.startswith(self.url)
        threading.Thread(target=lambda: urlopen(url, context=self.trust).close()).start()
        return True

    def authorise(self, asked):
        assert (asked["response_type"], asked["code_challenge_method"]) == ("code", "S256")
        assert asked["scope"] == SCOPE and asked["redirect_uri"].startswith("http://127.0.0.1:")
        answer = {"error": "access_denied", "error_description": "The user\x1b[2J said no"}
        if self.consents:
            answer = {"code": secrets.token_urlsafe()}
            self.codes[answer["code"]] = asked
        return f"{asked['redirect_uri']}?{urlencode({**answer, 'state': asked['state']})}"

    def token(self, form):
        if self.outage:
            return self.outage
        if (form["client_id"], form.get("client_secret")) != (CLIENT_ID, self.client_secret):
            return 401, {"error": "invalid_client"}
        is_first = form["grant_type"] == "authorization_code"
        if is_first:
            asked = self.codes.pop(form["code"])
            digest = hashlib.sha256(form["code_verifier"].encode()).digest()
            assert base64.urlsafe_b64encode(digest).rstrip(b"=").decode() == asked["code_challenge"]
            assert form["redirect_uri"] == asked["redirect_uri"]
            user = self.signed_in_as or asked["login_hint"]
        elif not (user := self.refresh_tokens.get(form["refresh_token"])):
            return 400, {"error": "invalid_grant", "error_description": "Token has been revoked."}
        answer = {"access_token": secrets.token_urlsafe(), "token_type": "Bearer", "scope": "mail"}
        self.tokens[answer["access_token"]] = user
        if is_first or self.rotates:
            self.refresh_tokens.pop(form.get("refresh_token"), None)
            answer["refresh_token"] = secrets.token_urlsafe(1300)
            self.refresh_tokens[answer["refresh_token"]] = user
        return 200, answer

    def introspect(self, form):
        user = self.tokens.get(form["token"])
        return 200, {"active": bool(user), "username": user or ""}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        asked = dict(parse_qsl(self.path.partition("?")[2]))
        self.send_response(302)
        self.send_header("Location", self.server.authority.authorise(asked))
        self.end_headers()

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        status, answer = getattr(self.server.authority, self.path[1:])(form)
        body = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *details):
        pass


@pytest.fixture(scope="module")
def oauth_servers():
    authority = AuthorisationServer()
    with Dovecot(
        introspection=f"http://127.0.0.1:{authority.plain.server_port}/introspect"
    ) as imap:
        authority.serve(imap)
        yield authority, imap
        authority.close()


@pytest.fixture
def authority(oauth_servers, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    authority = oauth_servers[0]
    authority.reset()
    authority.offer(monkeypatch)
    return authority


@pytest.fixture
def oauth_mail(authority, oauth_servers):
    with oauth_servers[1].new_user() as program:
        yield program
