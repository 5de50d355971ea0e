"""Chooses what Teach shows. It is used only on the library's thread."""

from typing import NamedTuple

from nbcore import Library
from nbcore.results import SpotCheck, Stats

FEW_UNSURE = 0.02  # of the mail


class TeachQuestion(NamedTuple):
    id: int | None  # None when there is nothing left to ask
    answered: int
    skipped: int
    spot_check: SpotCheck | None = None  # that it belongs to


def has_had_enough(stats: Stats) -> bool:
    needs, views = stats.needs, stats.views
    is_ready = not (needs.spam or needs.ham or needs.teach)
    return is_ready and views["unsure"] <= FEW_UNSURE * stats.messages < views["unlabelled"]


class QuestionQueue:
    def __init__(self) -> None:
        self._asked: list[int] = []
        self._skipped: list[int] = []
        self._is_checking = False

    def start_spot_check(self, library: Library) -> bool:
        """Go on with one that was left unfinished, or else draw another."""
        check = library.spot_check()
        if not (check and set(check.unanswered).difference(self._skipped)):
            check = library.start_spot_check()
        self._is_checking = check is not None
        return self._is_checking

    def end_spot_check(self) -> None:
        self._is_checking = False

    def skip(self, ids: list[int]) -> None:
        self._skipped += [id_ for id_ in ids if id_ not in self._skipped]

    def forget_skips(self) -> None:
        self._asked = [id_ for id_ in self._asked if id_ not in self._skipped]
        self._skipped.clear()

    def question(self, library: Library) -> TeachQuestion:
        """The first question still unanswered, so that Undo goes back to it, or else a new one."""
        passed = {*self._skipped, *library.ids("deleted").tolist()}
        if self._is_checking and (check := library.spot_check()):
            left = [id_ for id_ in check.unanswered if id_ not in passed]
            answered, skipped = (
                check.size - len(check.unanswered),
                len(check.unanswered) - len(left),
            )
            return TeachQuestion(next(iter(left), None), answered, skipped, check)
        asked = [id_ for id_ in self._asked if id_ not in passed]
        unanswered = [
            id_ for id_, label in zip(asked, library.labels(asked), strict=True) if not label
        ]
        rows = library.rows(unanswered[:1])
        if unanswered and not rows:  # it has been removed
            self._asked.remove(unanswered[0])
            return self.question(library)
        if not rows:
            rows = library.teach(skip=self._skipped)
            self._asked += [row.id for row in rows]
        return TeachQuestion(
            rows[0].id if rows else None, len(asked) - len(unanswered), len(self._skipped)
        )
