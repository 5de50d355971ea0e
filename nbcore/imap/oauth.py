"""OAuth: a sign-in through the browser gives a refresh token, and that gives access tokens.

The account's secret is the refresh token. A client secret that the user gave follows it after a
tab, so that the two are kept and forgotten together.
"""

from collections.abc import Callable
from http.client import HTTPException
from threading import Event
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

from oauthlib.oauth2 import OAuth2Error, WebApplicationClient

from nbcore.account_values import AccountError, PasswordError, Server
from nbcore.imap import failures, passwords, providers, tls
from nbcore.imap.redirect import Redirect

_TIMEOUT_SECONDS = 30
_LONGEST_ANSWER = 1_000_000
_WITHDRAWN = ("invalid_grant", "interaction_required", "consent_required", "login_required")
_PASSING = ("temporarily_unavailable", "server_error", "missing_token")


class AccessWithdrawnError(PasswordError):
    """The refresh token was revoked or has expired. Only the browser can give another."""


def authorise(
    server: Server,
    open_browser: Callable[[str], object],
    client_secret: str = "",
    cancelled: Event | None = None,
) -> str:
    """Wait for the user to sign in at the URL given to `open_browser`, and give the secret."""
    authority = providers.authority_of(server)
    providers.require_client_id(server)
    if providers.needs_client_secret(server):
        client_secret = client_secret or (passwords.recall(server) or "").partition("\t")[2]
        if not client_secret:
            raise AccountError(
                f"{authority.name} also wants the client secret that goes with the id."
            )
    client = WebApplicationClient(server.client_id)
    verifier = client.create_code_verifier(96)
    with Redirect() as redirect:
        uri = f"http://{authority.redirect_host}:{redirect.port}"
        url = client.prepare_request_uri(
            authority.authorise_url,
            uri,
            authority.scope,
            redirect.state,
            client.create_code_challenge(verifier, "S256"),
            "S256",
            login_hint=server.username,
            **authority.parameters,
        )
        open_browser(url)
        answer = redirect.wait(cancelled or Event())
    if "code" not in answer:
        said = failures.quote(answer.get("error_description") or answer.get("error", ""))
        raise AccountError(f"{authority.name} did not give Hamlight access.{said}")
    form = client.prepare_request_body(
        answer["code"],
        uri,
        code_verifier=verifier,
        client_secret=_or_built_in(server, client_secret),
    )
    if not (refresh_token := _request_tokens(server, form).get("refresh_token")):
        raise AccountError(f"{authority.name} gave no lasting access. Allow all that is asked.")
    return _secret(refresh_token, client_secret)


def access_token(server: Server, secret: str) -> str:
    secret = passwords.newest(secret)
    try:
        return _refresh(server, secret)
    except AccessWithdrawnError:
        kept = passwords.newest(passwords.recall(server) or secret)
        if kept == secret:  # else another process has renewed it
            raise
        passwords.rotate(server, secret, kept)
        return _refresh(server, kept)


def _refresh(server: Server, secret: str) -> str:
    refresh_token, _, client_secret = secret.partition("\t")
    form = WebApplicationClient(server.client_id).prepare_refresh_body(
        refresh_token=refresh_token,
        scope=providers.authority_of(server).scope,
        client_id=server.client_id,
        client_secret=_or_built_in(server, client_secret),
    )
    tokens = _request_tokens(server, form)
    if (successor := tokens.get("refresh_token")) and successor != refresh_token:
        passwords.rotate(server, secret, _secret(successor, client_secret))
    return str(tokens["access_token"])


def _secret(refresh_token: str, client_secret: str) -> str:
    return f"{refresh_token}\t{client_secret}".rstrip("\t")


def _or_built_in(server: Server, client_secret: str) -> str | None:
    authority = providers.authority_of(server)
    built_in = authority.client_secret if server.client_id == authority.client_id else ""
    return client_secret or built_in or None


def _request_tokens(server: Server, form: str) -> dict[str, Any]:
    name = providers.authority_of(server).name
    status, answer = _post(server, form)
    try:
        return dict(WebApplicationClient(server.client_id).parse_request_body_response(answer))
    except OAuth2Error as error:
        words = "" if error.error == "missing_token" else str(error.description or error.error)
        said = failures.quote(words)
        if error.error in _WITHDRAWN:
            raise AccessWithdrawnError(
                f"Hamlight's access to {server.name} was withdrawn at {name}, or has expired."
                f"{said} Sign in again."
            ) from None
        if status in (400, 401, 403) and error.error not in _PASSING:
            raise PasswordError(f"{name} refused Hamlight's client id or secret.{said}") from None
    except (ValueError, TypeError):  # a proxy's page, say
        said = ""
    raise AccountError(f"{name} is not taking sign-ins just now (HTTP {status}).{said}")


def _post(server: Server, form: str) -> tuple[int, str]:
    authority, context = providers.authority_of(server), tls.context_for(server)
    try:
        try:
            reply = urlopen(authority.token_url, form.encode(), _TIMEOUT_SECONDS, context=context)
        except HTTPError as refusal:  # its body says why
            reply = refusal
        with reply:
            return reply.status, reply.read(_LONGEST_ANSWER).decode(errors="replace")
    except (OSError, HTTPException) as error:
        cause = error.reason if isinstance(error, URLError) else type(error).__name__
        raise AccountError(
            f"{authority.name}'s sign-in service cannot be reached ({cause})."
        ) from error
