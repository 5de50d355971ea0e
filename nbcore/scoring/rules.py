"""Finds the sender rule that applies to an address or a mailing list."""

from nbcore.features.sites import ascii_address
from nbcore.results import LIST_RULE, Change, Label
from nbcore.state.library_state import LibraryState
from nbcore.store import rules

Rule = tuple[str, Label]  # its pattern as the user wrote it, and its label


class RuleMatcher:
    def __init__(self, state: LibraryState) -> None:
        self._state = state

    @property
    def rules(self) -> dict[str, Rule]:
        """By the pattern's ASCII spelling."""

        def load() -> dict[str, Rule]:
            return {ascii_address(rule[0]): rule for rule in rules.load(self._state.db).items()}

        return self._state.cached("rules", Change.VERDICTS, load)

    def matching(self, address: str) -> list[Rule]:
        """The most specific first: for the address, its domain, and each domain above that."""
        known = self.rules
        if not known or "@" not in address:
            return []
        address = ascii_address(address)
        names = address.rpartition("@")[2].split(".")
        patterns = (address, *(".".join(names[i:]) for i in range(len(names))))
        return [
            known[pattern] for pattern in patterns if pattern in known and not _is_list(pattern)
        ]

    def for_list(self, list_id: str) -> Rule | None:
        return self.rules.get(ascii_address(LIST_RULE + list_id)) if list_id else None


def _is_list(pattern: str) -> bool:
    """A forged address may be spelled like a list's pattern."""
    return pattern.startswith(LIST_RULE)
