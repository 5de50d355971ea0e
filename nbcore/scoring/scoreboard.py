"""Each stored message's last score, and the lazy work of keeping those scores current."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from nbcore.errors import LibraryError
from nbcore.features.vectors import Vector
from nbcore.learning.memory import Memory
from nbcore.models import combined
from nbcore.results import Progress, Thresholds, no_progress
from nbcore.scoring.senders import Senders
from nbcore.store import scores, settings

# After a run of clicks this many of the scores nearest a threshold are renewed at once.
_NEAR = 3000
# The others are renewed when the labels have changed by this share since they were scored.
_DRIFT = 0.2

Ids = NDArray[np.int64]


class Scoreboard:
    def __init__(self, memory: Memory, senders: Senders) -> None:
        self._memory = memory
        self._senders = senders
        self._scores = np.zeros(0, scores.SCORE)
        self._loaded_at = -1
        self._unsaved_blocks: set[int] = set()
        self._clicked: list[int] = []

    @property
    def log_odds(self) -> NDArray[np.float32]:
        """By id. Some are from earlier revisions of the model."""
        return self._all()["log_odds"]

    @property
    def ages(self) -> NDArray[np.int64]:
        """By id: how many labels have changed since the score was given."""
        return self._memory.revision - self._all()["revision"].astype(np.int64)

    @property
    def is_updating(self) -> bool:
        return bool(settings.get(self._memory.db, "rescored", 0) != self._memory.revision)

    def score(self, vectors: Mapping[int, Vector]) -> list[float]:
        """Score messages afresh, and remember the scores."""
        log_odds = combined.log_odds(self._memory.table, list(vectors.values()))
        board, ids = self._all(), np.fromiter(vectors, np.int64)
        board["log_odds"][ids] = log_odds
        board["revision"][ids] = self._memory.model_revision
        self._unsaved_blocks.update((ids // scores.BLOCK_MESSAGES).tolist())
        return log_odds

    def score_arrivals(self, ids: Sequence[int], vectors: Sequence[Vector]) -> None:
        """Labelled messages can wait, since their labels place them in the views."""
        signs, arrived = self._memory.standings.sign, zip(ids, vectors, strict=True)
        self.score({id: vector for id, vector in arrived if id and not signs[id]})

    def renew(self, ids: Ids, progress: Progress = no_progress) -> None:
        """Score those of the messages whose scores are not from the current model."""
        stale, done = ids[self.ages[ids] > 0].tolist(), 0
        keep = len(stale) <= _NEAR
        for vectors in self._memory.mail.vectors(stale, keep, lambda: progress(done, len(stale))):
            self.score(vectors)
            progress(done := done + len(vectors), len(stale))

    def note_clicks(self, ids: Sequence[int]) -> None:
        self._clicked += ids

    def rescore(self, thresholds: Thresholds, progress: Progress) -> None:
        """Renew the scores whose verdicts may have changed, the likeliest first."""
        revision, standings = self._memory.revision, self._memory.standings
        unlabelled = standings.present & (standings.sign == 0)
        distance = np.minimum(*(np.abs(self.log_odds - threshold) for threshold in thresholds))
        if self._clicked:  # a click moves its sender's other mail furthest
            sender = self._senders.numbers
            distance[np.isin(sender, sender[self._clicked]) & (sender > 0)] *= 0.1
        distance[~unlabelled] += 1e6  # their labels, not their scores, place them in the views
        ids = np.flatnonzero(standings.present)
        ids = ids[np.argsort(distance[ids])]
        has_drifted = self.ages[ids] > _DRIFT * np.count_nonzero(standings.sign)
        has_drifted[:_NEAR] = True
        try:
            self.renew(ids[has_drifted], progress)
            self._clicked = []
            with suppress(LibraryError), self._memory.changing(durable=False):
                settings.put(self._memory.db, "rescored", revision)
        finally:
            self.save()

    def save(self) -> None:
        """Scores can be worked out again, so a library that cannot be written is no failure."""
        if self._unsaved_blocks:
            with suppress(LibraryError), self._memory.changing(durable=False):
                self._all()
                scores.save(self._memory.db, self._scores, self._unsaved_blocks)
            self._unsaved_blocks = set()

    def _all(self) -> NDArray[np.void]:
        size = len(self._memory.standings)
        if (missing := size - len(self._scores)) > 0:
            room = -(-missing // scores.BLOCK_MESSAGES) * scores.BLOCK_MESSAGES
            self._scores = np.append(self._scores, np.zeros(room, scores.SCORE))
        if self._loaded_at != self._memory.reloads:
            self._loaded_at = self._memory.reloads
            # A transaction that was rolled back takes its revisions with it.
            self._scores[self._scores["revision"] > self._memory.revision] = (0, 0)
            scores.load(self._memory.db, self._scores)
        return self._scores[:size]
