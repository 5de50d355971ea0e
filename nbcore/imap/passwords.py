"""Secrets live in the system keyring, or nowhere. These calls may wait for it to be unlocked.

An account's secret is its password, or for OAuth its refresh token.
"""

from contextlib import suppress
from itertools import count
from threading import RLock

import keyring

from nbcore.account_values import Server

# Back ends raise their own errors (D-Bus, Win32) as well as KeyringError, and all mean the same
# here: the user has to be asked.
_NO_KEYRING = Exception
# Windows keeps 1,280 characters in an entry, and Microsoft's tokens can be longer.
_PART = 1200
_lock = RLock()  # so that no thread sees parts of two secrets

# Refresh tokens that were replaced while this process ran. Its callers still hold the old ones.
_successors: dict[str, str] = {}


def recall(server: Server) -> str | None:
    with _lock, suppress(_NO_KEYRING):
        secret = ""
        for number in count():
            part = keyring.get_password(_service(server, number), server.username) or ""
            secret += part
            if len(part) != _PART:
                return secret or None
    return None


def remember(server: Server, secret: str) -> bool:
    """False if there is no keyring to keep it."""
    with _lock, suppress(_NO_KEYRING):
        secret = newest(secret)
        parts = [secret[at : at + _PART] for at in range(0, len(secret), _PART)]
        for number, part in enumerate(parts):
            keyring.set_password(_service(server, number), server.username, part)
        _delete_parts(server, len(parts))
        return recall(server) == secret
    return False


def forget(server: Server) -> None:
    _delete_parts(server, 0)


def newest(secret: str) -> str:
    while secret in _successors:
        secret = _successors[secret]
    return secret


def rotate(server: Server, old: str, new: str) -> None:
    """Use `new` in place of `old` from now on, in the keyring too if `old` is kept there."""
    with _lock:
        _successors.pop(new, None)
        _successors[old] = new
        if (kept := recall(server)) and kept != new and newest(kept) == new:
            remember(server, new)


def _delete_parts(server: Server, first: int) -> None:
    with _lock, suppress(_NO_KEYRING):
        for number in count(first):
            if keyring.get_password(_service(server, number), server.username) is None:
                return
            keyring.delete_password(_service(server, number), server.username)


def _service(server: Server, part: int) -> str:
    # Apart, so that a token is never sent as a password, nor a password as a token.
    kind = "OAuth" if server.sign_in == "oauth" else "IMAP"
    return f"Hamlight {kind} {server.host}:{server.port}" + (f" part {part + 1}" if part else "")
