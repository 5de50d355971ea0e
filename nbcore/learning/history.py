"""The user's actions, and the stack that undoes and redoes them."""

from collections.abc import Mapping, Sequence

import numpy as np

from nbcore.learning.learner import Learner
from nbcore.learning.memory import Memory
from nbcore.learning.standings import Rank, Standing
from nbcore.results import Action, ActionKind, Label, Progress
from nbcore.store import bookmarks, journal, messages, search, words


class History:
    """Every method runs inside a transaction."""

    def __init__(self, memory: Memory, learner: Learner) -> None:
        self._memory = memory
        self._db = memory.db
        self._learner = learner

    def begin(self, kind: ActionKind, label: Label | None = None) -> int:
        """Put an action on the stack. What an undone import brought can then never come back."""
        self._memory.save()
        self.purge(messages.withdrawn_ids(self._db).tolist())
        return journal.begin(self._db, kind, label)

    def relabel(
        self,
        kind: ActionKind,
        label: Label | None,
        targets: Mapping[int, Standing],
        progress: Progress,
    ) -> Action | None:
        if not targets:
            return None
        action = self.begin(kind, label)
        self._learner.relabel(targets, progress)
        total = len(targets)
        self._learner.solver.consolidate(total, action, lambda: progress(total, total))
        self._memory.save(action)
        return Action(kind, label, len(targets))

    def travel(self, redo: bool, progress: Progress) -> Action | None:
        """Undo the last action, or redo the last that was undone."""
        step = journal.next_step(self._db, redo)
        if step is None:
            return None
        targets = self._targets(step.id, redo)
        if step.action.kind == "import":
            bookmarks.clear(self._db)
            self._memory.epoch += 1
        self._learner.restore(targets, progress)
        journal.set_undone(self._db, step.id, not redo)
        return step.action

    def remove(self, ids: Sequence[int], progress: Progress) -> None:
        """Unlearn messages and delete them for good."""
        standings = self._memory.standings
        self._learner.relabel({id: Standing() for id in ids if standings.sign[id]}, progress)
        messages.remember_removed(self._db, ids)
        self.purge(ids)
        words.scrub(self._db)

    def purge(self, ids: Sequence[int]) -> None:
        """Delete messages that have no label."""
        if ids:
            self._memory.save_checkpoint()  # the old one could not be corrected without them
            search.remove(self._db, ids)
            messages.delete(self._db, ids)
            self._memory.standings.present[ids] = False
            self._memory.note_replaced_mail()

    def _targets(self, action: int, redo: bool) -> dict[int, Standing]:
        """The standings to return to. A label that came in other ways is left, unless outranked."""
        standings = self._memory.standings
        entries = journal.entries(self._db, action)
        if not redo:
            entries = entries[::-1]
        start, end = ("before", "after") if redo else ("after", "before")
        withdrawn = set(messages.withdrawn_ids(self._db).tolist())
        withdraws = not entries[end]["present"].all()
        clicked = self._clicked_since(action) if withdraws else set()
        targets: dict[int, Standing] = {}
        for id, left, reached in zip(
            entries["id"].tolist(), entries[start].tolist(), entries[end].tolist(), strict=True
        ):
            now = targets.get(id) or standings[id]
            if not now.present and id not in withdrawn and id not in targets:
                continue  # removed for good
            left, reached = Standing(*left), Standing(*reached)
            if not reached.present:
                stays = now.origin == Rank.CLICK
                targets[id] = now if stays else reached._replace(present=id in clicked)
            elif left[:3] == reached[:3]:  # only its coefficient changed
                if now.sign == reached.sign:
                    targets[id] = now._replace(coefficient=reached.coefficient)
            elif now.present >= left.present and (
                reached.origin > now.origin
                or (now.sign == left.sign and now.origin <= max(left.origin, reached.origin))
            ):
                targets[id] = reached
        return targets

    def _clicked_since(self, action: int) -> set[int]:
        clicked: set[int] = set()
        for mark in journal.later_marks(self._db, action):
            entries = journal.entries(self._db, mark)
            relabelled = entries["before"]["sign"] != entries["after"]["sign"]
            clicked.update(np.compress(relabelled, entries["id"]).tolist())
        return clicked
