"""Turns log-odds into verdicts: by the thresholds, the labels so far, and who sent the message."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from nbcore.features.sender import SenderRecord
from nbcore.models.verdicts import (
    DEFAULT_CAUTION,
    is_ready,
    posterior,
    spam_margins,
    thresholds_at,
)
from nbcore.results import Change, Hold, Score, Thresholds, Verdict
from nbcore.scoring.limit_table import LimitTable
from nbcore.scoring.sender_policy import SenderPolicy
from nbcore.scoring.senders import Senders
from nbcore.state.library_state import LibraryState
from nbcore.store import settings

_VERDICTS: dict[int, Verdict] = {1: "spam", -1: "ham", 0: "unsure"}


class VerdictPolicy:
    def __init__(self, state: LibraryState, senders: Senders, by_sender: SenderPolicy) -> None:
        self._state = state
        self._senders = senders
        self._by_sender = by_sender
        self.contacts = by_sender.contacts
        self.limit_table = LimitTable(state, senders, by_sender)

    @property
    def caution(self) -> float:
        return float(settings.get(self._state.db, "caution", DEFAULT_CAUTION))

    def score(self, source: str, subject: str, record: SenderRecord, log_odds: float) -> Score:
        return self.scoring()(source, subject, record, log_odds)

    def scoring(self) -> Callable[[str, str, SenderRecord, float], Score]:
        """`score` for many messages, while the library stays as it is."""
        caution = self._state.cached("caution", Change.VERDICTS, lambda: self.caution)
        return partial(self._score, thresholds_at(caution), spam_margins(self._state.table))

    def _score(
        self,
        thresholds: Thresholds,
        margins: list[float],
        source: str,
        subject: str,
        record: SenderRecord,
        log_odds: float,
    ) -> Score:
        totals, limits = self._state.table.totals, self._by_sender.limits(record)
        ham, spam = thresholds
        sign = (log_odds >= spam) - (log_odds <= ham)
        held: Hold | None = None
        if not is_ready(totals):
            sign, held = 0, "few-labels" if totals.spam and totals.ham else "one-class"
        elif sign > limits.highest:
            held = limits.never_spam
        elif sign < limits.lowest:
            held = "impersonation"
        elif sign > 0 and log_odds < spam + margins[record.sender.kind]:
            sign, held = 0, "narrow-ham"
        verdict = _VERDICTS[min(max(sign, limits.lowest), limits.highest)]
        # With one class, log-odds still rank mail by its likeness to that class, but are no odds.
        p_spam = posterior(log_odds) if totals.spam and totals.ham else 0.5
        held = None if limits.rule and held != "one-class" else held
        return Score(source, subject, verdict, p_spam, log_odds, limits.rule, held, limits.warnings)

    def warned(self) -> NDArray[np.bool_]:
        """By id: whether a message has a warning."""
        return np.asarray(self.limit_table.by_id()[2], bool)

    def signs(self, log_odds: NDArray[np.float32], caution: float) -> NDArray[np.int8]:
        """Every stored message's verdict, by id: 1 for spam, -1 for ham and 0 for unsure."""
        totals, (ham, spam) = self._state.table.totals, thresholds_at(caution)
        spam_from = np.add(spam, spam_margins(self._state.table)).take(self._senders.kinds)
        signs = (log_odds >= spam_from).astype(np.int8) - (log_odds <= ham)
        signs *= is_ready(totals)
        lowest, highest, _ = self.limit_table.by_id()
        return np.asarray(np.minimum(np.maximum(signs, lowest), highest), np.int8)
