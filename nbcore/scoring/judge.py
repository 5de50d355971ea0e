"""Turns log-odds into verdicts, by the thresholds, the sender rules and the filter's readiness."""

import math

import numpy as np
from numpy.typing import NDArray

from nbcore.learning.memory import Memory
from nbcore.learning.standings import SIGNS
from nbcore.models.verdicts import DEFAULT_CAUTION, posterior, thresholds_at
from nbcore.results import Score, Thresholds, Verdict
from nbcore.scoring.readiness import Readiness
from nbcore.scoring.rules import Rules
from nbcore.scoring.senders import Senders
from nbcore.store import settings
from nbcore.store.messages import MessageFlag, MessageRecord


class Judge:
    def __init__(
        self, memory: Memory, senders: Senders, rules: Rules, readiness: Readiness
    ) -> None:
        self._memory = memory
        self._senders = senders
        self._rules = rules
        self._readiness = readiness
        self._ruled: tuple[int, NDArray[np.int8]] | None = None

    @property
    def caution(self) -> float:
        return float(settings.get(self._memory.db, "caution", DEFAULT_CAUTION))

    def limits(self, caution: float | None = None) -> Thresholds:
        """The thresholds in force, which are out of reach while the filter is not ready."""
        ham, spam = thresholds_at(self.caution if caution is None else caution)
        needs = self._readiness.needs()
        if needs.spam or needs.ham:
            return Thresholds(-math.inf, math.inf)
        return Thresholds(ham, math.inf if needs.teach else spam)

    def score(
        self, source: str, heading: MessageRecord, log_odds: float, limits: Thresholds
    ) -> Score:
        verdict: Verdict = (
            "spam" if log_odds >= limits.spam else "ham" if log_odds <= limits.ham else "unsure"
        )
        failed = bool(heading.traits & MessageFlag.FAILED_AUTHENTICATION.value)
        rule, verdict = self._rules.matching(heading.address, failed) or (None, verdict)
        return Score(source, heading.subject, verdict, posterior(log_odds), log_odds, rule)

    def signs(self, log_odds: NDArray[np.float32], limits: Thresholds) -> NDArray[np.int8]:
        """Every stored message's verdict, by id: 1 for spam, -1 for ham and 0 for unsure."""
        signs = (log_odds >= limits.spam).astype(np.int8) - (log_odds <= limits.ham)
        if not self._rules.exist():
            return signs
        if self._ruled is None or self._ruled[0] != self._memory.epoch:
            self._ruled = self._memory.epoch, self._rule_signs()
        return np.where(self._ruled[1], self._ruled[1], signs)

    def _rule_signs(self) -> NDArray[np.int8]:
        addresses = self._senders.addresses
        by_sender = np.zeros((len(addresses), 2), np.int8)
        for number, address in enumerate(addresses):
            if self._rules.matching(address, False):
                found = (self._rules.matching(address, failed) for failed in (False, True))
                by_sender[number] = [SIGNS[rule[1]] if rule else 0 for rule in found]
        failed = self._senders.have(MessageFlag.FAILED_AUTHENTICATION)
        return by_sender[self._senders.numbers, failed.astype(np.int8)]
