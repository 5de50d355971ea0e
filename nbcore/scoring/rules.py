"""Sender rules: always ham or always spam, by address or by domain."""

import re
from collections.abc import Iterable
from typing import get_args

from nbcore.errors import HamlightError
from nbcore.learning.memory import Memory
from nbcore.results import Label
from nbcore.store import rules

_PATTERN = re.compile(r"(?:[^\s<>]+@)?[\w-]+(?:\.[\w-]+)*")
# The ways in which people write a whole domain: @example.org, *@example.org, *.example.org.
_ANYONE_AT = re.compile(r"^\*?[@.]")


class Rules:
    """A rule decides the verdict, and leaves the score as it is."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._db = memory.db
        self._epoch = -1
        self._rules: dict[str, Label] = {}
        self._own: frozenset[str] = frozenset()

    def all(self) -> dict[str, Label]:
        self._memory.refresh()
        return dict(self._current())

    def set(self, pattern: str, label: Label | None) -> None:
        """Make, change or with None remove the rule for "ana@example.org" or "example.org"."""
        if label not in (None, *get_args(Label)):
            raise ValueError(f"{label!r} is neither spam nor ham.")
        pattern = _ANYONE_AT.sub("", pattern.strip().lower()).removesuffix(".")
        if label and not _PATTERN.fullmatch(pattern):
            raise HamlightError(f"{pattern!r} is neither an address nor a domain.")
        self._put([pattern], label)

    def correspondents(self) -> list[str]:
        """The people whom the user has written to, and who have no rule yet."""
        self._memory.refresh()
        # Trusting someone must not quietly undo an always-spam rule for their domain.
        return [each for each in rules.correspondents(self._db) if not self.matching(each, False)]

    def trust(self, addresses: Iterable[str]) -> None:
        self._put([address.lower() for address in addresses], "ham")

    def add_own_address(self, address: str) -> None:
        with self._memory.changing():
            rules.add_own_addresses(self._db, [address.strip().lower()])
        self._memory.epoch += 1

    def exist(self) -> bool:
        return bool(self._current())

    def matching(self, address: str, failed_authentication: bool) -> tuple[str, Label] | None:
        """The most specific rule for a sender: its address, its domain, or a domain above that."""
        known = self._current()
        if not known or "@" not in address:
            return None
        address = address.removesuffix(".")  # mail to "example.org." reaches the same place
        labels = address.rpartition("@")[2].split(".")
        for pattern in (address, *(".".join(labels[i:]) for i in range(len(labels)))):
            if label := known.get(pattern):
                # Spam often claims to come from the user, or from someone whom the user trusts.
                is_forged = failed_authentication or address in self._own
                if label == "spam" or not is_forged:
                    return pattern, label
        return None

    def _put(self, patterns: list[str], label: Label | None) -> None:
        with self._memory.changing():
            rules.put(self._db, patterns, label)
        self._memory.epoch += 1

    def _current(self) -> dict[str, Label]:
        if self._epoch != self._memory.epoch:
            self._epoch = self._memory.epoch
            self._rules, self._own = rules.load(self._db), frozenset(rules.own_addresses(self._db))
        return self._rules
