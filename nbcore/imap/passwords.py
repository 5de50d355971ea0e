"""Passwords live in the system keyring, or nowhere. These calls may wait for it to be unlocked."""

from contextlib import suppress

import keyring

from nbcore.account_values import Server

# Back ends raise their own errors (D-Bus, Win32) as well as KeyringError, and all mean the same
# here: the user has to be asked.
_NO_KEYRING = Exception


def recall(server: Server) -> str | None:
    with suppress(_NO_KEYRING):
        return keyring.get_password(_service(server), server.username)
    return None


def remember(server: Server, password: str) -> bool:
    """False if there is no keyring to keep it."""
    with suppress(_NO_KEYRING):
        keyring.set_password(_service(server), server.username, password)
    return recall(server) == password


def forget(server: Server) -> None:
    with suppress(_NO_KEYRING):
        keyring.delete_password(_service(server), server.username)


def _service(server: Server) -> str:
    return f"Hamlight IMAP {server.host}:{server.port}"
