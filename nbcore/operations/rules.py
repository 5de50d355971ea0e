"""The user's say in verdicts: sender rules, by address, domain or list, and the caution."""

import re
from collections.abc import Iterable
from typing import get_args

from nbcore.errors import HamlightError
from nbcore.operations import undo
from nbcore.operations.accounts import recall_moves
from nbcore.operations.core import Core
from nbcore.results import LIST_RULE, Change, Label
from nbcore.store import journal, moves, rules, settings

_MAILBOX = r'"[^\s<>]+"|[^\s<>,;:@]+'
_PATTERN = re.compile(rf"(?:(?:{_MAILBOX})@)?[\w-]+(?:\.[\w-]+)*|{LIST_RULE}[^\s<>]+")
# The ways in which people write a whole domain: @example.org, *@example.org, *.example.org.
_ANYONE_AT = re.compile(r"^\*?[@.]")


class Rules:
    """`library.rules`. A rule decides the verdict, and leaves the score as it is."""

    def __init__(self, core: Core) -> None:
        self._core = core

    def all(self) -> dict[str, Label]:
        return rules.load(self._core.db)

    def set(self, pattern: str, label: Label | None) -> int:
        """Make, change or with None remove the rule for an address, a domain or "list:ID".

        Returns how many unlabelled messages get another verdict. It can be undone.
        """
        if label not in (None, *get_args(Label)):
            raise ValueError(f"{label!r} is neither spam nor ham.")
        pattern = _normal(pattern)
        if label and not _PATTERN.fullmatch(pattern):
            raise HamlightError(f"{pattern!r} is neither an address, a domain nor list:ID.")
        return self._put([pattern], label)

    def moved_by(self, pattern: str) -> int:
        """How many messages a rule, which may be gone, has moved to Junk and left there."""
        return len(moves.by_rule(self._core.db, _normal(pattern)))

    def bring_back(self, pattern: str) -> int:
        """Have the next sync put those messages back in their inboxes."""
        return recall_moves(self._core, None, moves.by_rule(self._core.db, _normal(pattern)))

    def correspondents(self) -> list[str]:
        """The people whom the user has written to, and who have no rule yet."""
        core = self._core
        # Trusting someone must not quietly undo an always-spam rule for their domain.
        with core.state.snapshot():
            return [to for to in rules.correspondents(core.db) if not core.rules.matching(to)]

    def trust(self, addresses: Iterable[str]) -> None:
        self._put([address.lower() for address in addresses], "ham")

    def _put(self, patterns: list[str], label: Label | None) -> int:
        core = self._core
        with core.change():
            old = rules.load(core.db)
            changes = {each: (old.get(each), label) for each in patterns if old.get(each) != label}
            if not changes:
                return 0
            journal.set_details(core.db, undo.begin(core, "rule", label), changes)
            before = core.views.unlabelled_verdicts()
            rules.put(core.db, changes, label)
            core.state.invalidate(Change.VERDICTS)
            return int((core.views.unlabelled_verdicts() != before).sum())


def set_caution(core: Core, caution: float) -> None:
    if not 0 <= caution <= 1:
        raise HamlightError("Caution runs from 0 to 1.")
    with core.change(Change.VERDICTS):
        settings.put(core.db, "caution", caution)


def _normal(pattern: str) -> str:
    return _ANYONE_AT.sub("", pattern.strip().lower()).removesuffix(".")
