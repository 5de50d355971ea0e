"""Which verdicts a message may get, whatever its score, because of who sent it."""

from collections.abc import Sequence
from typing import NamedTuple

from nbcore.features.authentication import Authentication
from nbcore.features.sender import Sender, SenderRecord
from nbcore.results import IMPERSONATIONS, WARNINGS, Change, Hold, WarningCode
from nbcore.scoring.contacts import Contacts
from nbcore.scoring.rules import Rule, RuleMatcher
from nbcore.state.library_state import LibraryState

_VERIFIED, _FORGED = Authentication.VERIFIED.value, Authentication.FORGED.value


class SenderLimits(NamedTuple):
    """Verdicts are signs here: -1 for ham, 0 for unsure and 1 for spam."""

    lowest: int
    highest: int
    rule: str | None  # that sets both
    never_spam: Hold | None  # why the highest is unsure
    warnings: tuple[WarningCode, ...]

    @property
    def numbers(self) -> tuple[int, int, bool]:
        return self.lowest, self.highest, bool(self.warnings)


class SenderPolicy:
    def __init__(self, state: LibraryState, rules: RuleMatcher) -> None:
        self._state = state
        self._rules = rules
        self.contacts = Contacts(state)

    def limits(self, record: SenderRecord) -> SenderLimits:
        is_reply = bool(record.parent) and record.parent in self.contacts.own_message_ids
        return self.limits_of(record.sender, is_reply)

    @property
    def basis(self) -> object:
        """All that the limits depend on, apart from the labels."""
        return self._rules.rules, self.contacts.basis

    def limited_among(self, every: Sequence[Sender]) -> list[int]:
        """Which of many senders could have any limit. They are few."""
        is_written_to, has_rules = self.contacts.is_correspondent, bool(self._rules.rules)
        special = {
            place
            for place, sender in enumerate(every)
            if sender.warning_bits
            or (sender.authentication == _VERIFIED and is_written_to(sender.address))
            or (has_rules and (self._rules.matching(sender.address) or self._list_rule(sender)))
        }
        return list(special.union(self.contacts.suspects(every)))

    def limits_of(self, sender: Sender, is_reply: bool) -> SenderLimits:
        known: dict[tuple[Sender, bool], SenderLimits]
        known = self._state.cached("limits by sender", Change.EVERYTHING, dict)
        if (sender, is_reply) not in known:
            known[sender, is_reply] = self._work_out(sender, is_reply)
        return known[sender, is_reply]

    def _work_out(self, sender: Sender, is_reply: bool) -> SenderLimits:
        found = sender.warnings + self.contacts.impersonations(sender)
        is_forged = "forged-sender" in found
        pattern, label = self._rule(sender) or (None, None)
        if label == "ham":  # the user knows this address
            found = [
                code for code in found if code == "forged-sender" or code not in IMPERSONATIONS
            ]
        elif is_reply:  # people answer from their other addresses
            found = [code for code in found if code != "known-name"]
        warnings = tuple(code for code in WARNINGS if code in found)  # the gravest first
        if not label and (by_list := self._list_rule(sender)):
            # Anyone can post to a list, so its rule vouches for no one who poses as another.
            if by_list[1] == "spam":
                return SenderLimits(1, 1, by_list[0], None, warnings)
            if IMPERSONATIONS.isdisjoint(warnings):
                return SenderLimits(-1, -1, by_list[0], None, warnings)
        if label == "spam":
            return SenderLimits(1, 1, pattern, None, warnings)
        if label and sender.authentication != Authentication.UNVERIFIED:
            return SenderLimits(-1, -1, pattern, None, warnings)
        never_spam: Hold | None = None
        if label:
            never_spam = "unverified"
        elif is_reply and not is_forged:
            never_spam = "reply"
        elif sender.authentication == _VERIFIED and self.contacts.is_correspondent(sender.address):
            never_spam = "correspondent"
        lowest = -1 if IMPERSONATIONS.isdisjoint(warnings) else 0
        return SenderLimits(lowest, 0 if never_spam else 1, None, never_spam, warnings)

    def _list_rule(self, sender: Sender) -> Rule | None:
        """Anyone can write a List-Id, so ham needs proof that the list's own site sent it."""
        rule = self._rules.for_list(sender.list_id)
        return rule if rule and (rule[1] == "spam" or sender.is_list_verified) else None

    def _rule(self, sender: Sender) -> Rule | None:
        for rule in self._rules.matching(sender.address):
            if rule[1] == "spam":
                return rule
            # Spam often claims to come from the user, or from someone whom the user trusts.
            is_doubtful = sender.authentication != _VERIFIED and self.contacts.is_own(
                sender.address
            )
            if sender.authentication != _FORGED and not is_doubtful:
                return rule
        return None
