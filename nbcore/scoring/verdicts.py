"""Turns log-odds into verdicts, by the thresholds, the sender rules and the filter's readiness."""

import math

import numpy as np
from numpy.typing import NDArray

from nbcore.models.verdicts import DEFAULT_CAUTION, posterior, thresholds_at
from nbcore.results import Change, Score, Thresholds, Verdict
from nbcore.scoring.readiness import Readiness
from nbcore.scoring.rules import RuleMatcher
from nbcore.scoring.senders import Senders
from nbcore.state.labels import SIGNS
from nbcore.state.library_state import LibraryState
from nbcore.store import settings
from nbcore.store.messages import MessageFlag, MessageRecord


class VerdictPolicy:
    def __init__(
        self, state: LibraryState, senders: Senders, rules: RuleMatcher, readiness: Readiness
    ) -> None:
        self._state = state
        self._senders = senders
        self._rules = rules
        self._readiness = readiness

    @property
    def caution(self) -> float:
        return float(settings.get(self._state.db, "caution", DEFAULT_CAUTION))

    def limits(self, caution: float | None = None) -> Thresholds:
        """The thresholds in force, which are out of reach while the filter is not ready."""
        ham, spam = thresholds_at(self.caution if caution is None else caution)
        needs = self._readiness.needs()
        if needs.spam or needs.ham:
            return Thresholds(-math.inf, math.inf)
        return Thresholds(ham, math.inf if needs.teach else spam)

    def score(
        self, source: str, record: MessageRecord, log_odds: float, limits: Thresholds
    ) -> Score:
        verdict: Verdict = (
            "spam" if log_odds >= limits.spam else "ham" if log_odds <= limits.ham else "unsure"
        )
        failed = bool(record.flags & MessageFlag.FAILED_AUTHENTICATION.value)
        rule, verdict = self._rules.matching(record.address, failed) or (None, verdict)
        return Score(source, record.subject, verdict, posterior(log_odds), log_odds, rule)

    def signs(self, log_odds: NDArray[np.float32], limits: Thresholds) -> NDArray[np.int8]:
        """Every stored message's verdict, by id: 1 for spam, -1 for ham and 0 for unsure."""
        signs = (log_odds >= limits.spam).astype(np.int8) - (log_odds <= limits.ham)
        if not self._rules.rules:
            return signs
        depends_on = Change.MESSAGES | Change.VERDICTS | Change.SOURCES
        ruled = self._state.cached("ruled", depends_on, self._rule_signs)
        return np.where(ruled, ruled, signs)

    def _rule_signs(self) -> NDArray[np.int8]:
        addresses = self._senders.addresses
        by_sender = np.zeros((len(addresses), 2), np.int8)
        for number, address in enumerate(addresses):
            if self._rules.matching(address, False):
                found = (self._rules.matching(address, failed) for failed in (False, True))
                by_sender[number] = [SIGNS[rule[1]] if rule else 0 for rule in found]
        failed = self._senders.have(MessageFlag.FAILED_AUTHENTICATION)
        return by_sender[self._senders.numbers, failed.astype(np.int8)]
