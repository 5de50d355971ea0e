"""Sender rules: always ham or always spam, by address or by domain."""

import re
from collections.abc import Iterable
from typing import get_args

from nbcore.errors import HamlightError
from nbcore.operations.core import Core
from nbcore.results import Change, Label
from nbcore.store import rules

_PATTERN = re.compile(r"(?:[^\s<>]+@)?[\w-]+(?:\.[\w-]+)*")
# The ways in which people write a whole domain: @example.org, *@example.org, *.example.org.
_ANYONE_AT = re.compile(r"^\*?[@.]")


class Rules:
    """`library.rules`. A rule decides the verdict, and leaves the score as it is."""

    def __init__(self, core: Core) -> None:
        self._core = core

    def all(self) -> dict[str, Label]:
        return rules.load(self._core.db)

    def set(self, pattern: str, label: Label | None) -> None:
        """Make, change or with None remove the rule for "ana@example.org" or "example.org"."""
        if label not in (None, *get_args(Label)):
            raise ValueError(f"{label!r} is neither spam nor ham.")
        pattern = _ANYONE_AT.sub("", pattern.strip().lower()).removesuffix(".")
        if label and not _PATTERN.fullmatch(pattern):
            raise HamlightError(f"{pattern!r} is neither an address nor a domain.")
        with self._core.change(Change.VERDICTS):
            rules.put(self._core.db, [pattern], label)

    def correspondents(self) -> list[str]:
        """The people whom the user has written to, and who have no rule yet."""
        core = self._core
        # Trusting someone must not quietly undo an always-spam rule for their domain.
        with core.state.snapshot():
            return [
                to for to in rules.correspondents(core.db) if not core.rules.matching(to, False)
            ]

    def trust(self, addresses: Iterable[str]) -> None:
        with self._core.change(Change.VERDICTS):
            rules.put(self._core.db, [address.lower() for address in addresses], "ham")
