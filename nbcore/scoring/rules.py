"""Finds the sender rule that applies to a message."""

from nbcore.results import Change, Label
from nbcore.state.library_state import LibraryState
from nbcore.store import rules


class RuleMatcher:
    def __init__(self, state: LibraryState) -> None:
        self._state = state

    @property
    def rules(self) -> dict[str, Label]:
        return self._state.cached("rules", Change.VERDICTS, lambda: rules.load(self._state.db))

    def matching(self, address: str, failed_authentication: bool) -> tuple[str, Label] | None:
        """The most specific rule for a sender: its address, its domain, or a domain above that."""
        known = self.rules
        if not known or "@" not in address:
            return None
        address = address.removesuffix(".")  # mail to "example.org." reaches the same place
        names = address.rpartition("@")[2].split(".")
        for pattern in (address, *(".".join(names[i:]) for i in range(len(names)))):
            label = known.get(pattern)
            # Spam often claims to come from the user, or from someone whom the user trusts.
            if label == "spam" or (
                label and not failed_authentication and not self._is_own(address)
            ):
                return pattern, label
        return None

    def _is_own(self, address: str) -> bool:
        state, depends_on = self._state, Change.VERDICTS | Change.SOURCES
        return address in state.cached("own", depends_on, lambda: rules.own_addresses(state.db))
