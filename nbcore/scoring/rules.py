"""Finds the sender rule that applies to an address."""

from nbcore.features.sites import ascii_address
from nbcore.results import Change, Label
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
        return [known[pattern] for pattern in patterns if pattern in known]
