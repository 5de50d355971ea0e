"""Each stored message's last score, and which of those scores to renew."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from nbcore.features.vectors import Vector
from nbcore.models import combined
from nbcore.results import Change, Thresholds
from nbcore.scoring.senders import Senders
from nbcore.state.library_state import LibraryState
from nbcore.store import scores, settings
from nbcore.store.database import Ids

# After a run of clicks, this many of the messages nearest a threshold are rescored.
_NEAR = 3000
# The others are rescored when the labels have changed by this share since they were scored.
_DRIFT = 0.2
_MODEL_OR_MAIL = Change.LABELS | Change.MESSAGES


class ScoreCache:
    def __init__(self, state: LibraryState, senders: Senders) -> None:
        self._state = state
        self._senders = senders
        self._scores = np.zeros(0, scores.SCORE)
        self._unsaved_blocks: set[int] = set()
        self.clicked: list[int] = []  # since the last rescore

    @property
    def log_odds(self) -> NDArray[np.float32]:
        """By id. Some are from earlier revisions of the model."""
        return self._all()["log_odds"]

    @property
    def ages(self) -> NDArray[np.int64]:
        """By id: how many labels have changed since the score was given."""
        return self._state.revision - self._all()["revision"].astype(np.int64)

    @property
    def is_updating(self) -> bool:
        return bool(settings.get(self._state.db, "rescored", 0) != self._state.revision)

    @property
    def has_unsaved(self) -> bool:
        return bool(self._unsaved_blocks)

    def score(self, vectors: Mapping[int, Vector]) -> list[float]:
        """Score messages afresh, and remember the scores."""
        log_odds = combined.log_odds(self._state.table, list(vectors.values()))
        cache, ids = self._all(), np.fromiter(vectors, np.int64)
        cache["log_odds"][ids] = log_odds
        cache["revision"][ids] = self._state.revision
        self._unsaved_blocks.update((ids // scores.BLOCK_MESSAGES).tolist())
        return log_odds

    def stale(self, ids: Ids) -> Ids:
        return ids[self.ages[ids] > 0]

    def renew(self, ids: Sequence[int]) -> None:
        self.current(list(filter(self._state.labels.holds, ids)))

    def current(self, ids: Sequence[int]) -> list[float]:
        """Scores by today's model, in full. Each is worked out once until the library changes."""
        exact = self._state.cached(
            "exact scores", _MODEL_OR_MAIL, lambda: np.full(len(self._state.labels), np.nan)
        )
        wanted = np.array(ids, np.int64)
        for vectors in self._state.vectors(wanted[np.isnan(exact[wanted])].tolist()):
            exact[list(vectors)] = self.score(vectors)
        found: list[float] = exact[wanted].tolist()
        return found

    def due(self, thresholds: Thresholds) -> Ids:
        """The messages whose verdicts may have changed, those nearest a threshold first."""
        labels = self._state.labels
        distance = np.minimum(*(np.abs(self.log_odds - threshold) for threshold in thresholds))
        if self.clicked:  # a click moves its sender's other mail furthest
            sender = self._senders.numbers
            distance[np.isin(sender, sender[self.clicked], kind="table") & (sender > 0)] *= 0.1
        distance[labels.sign != 0] += 1e6  # their labels, not their scores, decide their views
        ids = np.flatnonzero(labels.present)
        ids = ids[np.argsort(distance[ids])]
        has_drifted = self.ages[ids] > _DRIFT * np.count_nonzero(labels.sign)
        has_drifted[:_NEAR] = True
        return self.stale(ids[has_drifted])

    def take_unsaved(self) -> tuple[NDArray[np.void], set[int]]:
        """The scores, and which blocks of them the file lacks."""
        self._all()
        blocks, self._unsaved_blocks = self._unsaved_blocks, set()
        return self._scores, blocks

    def _all(self) -> NDArray[np.void]:
        size = len(self._state.labels)
        if (missing := size - len(self._scores)) > 0:
            room = -(-missing // scores.BLOCK_MESSAGES) * scores.BLOCK_MESSAGES
            self._scores = np.append(self._scores, np.zeros(room, scores.SCORE))
        self._state.cached("stored scores", Change.NOTHING, self._merge_stored)
        return self._scores[:size]

    def _merge_stored(self) -> None:
        # A transaction that was rolled back takes its revisions with it.
        self._scores[self._scores["revision"] > self._state.revision] = (0, 0)
        scores.load(self._state.db, self._scores)
