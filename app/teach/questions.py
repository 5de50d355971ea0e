"""Chooses what Teach shows. It is used only on the library's thread."""

from typing import NamedTuple

from nbcore import Library


class TeachQuestion(NamedTuple):
    id: int | None  # None when there is nothing left to ask
    answered: int
    skipped: int


class QuestionQueue:
    def __init__(self) -> None:
        self._asked: list[int] = []
        self._skipped: list[int] = []

    def skip(self, ids: list[int]) -> None:
        self._skipped += [id_ for id_ in ids if id_ not in self._skipped]

    def forget_skips(self) -> None:
        self._asked = [id_ for id_ in self._asked if id_ not in self._skipped]
        self._skipped.clear()

    def question(self, library: Library) -> TeachQuestion:
        """The first question still unanswered, so that Undo goes back to it, or else a new one."""
        asked = [id_ for id_ in self._asked if id_ not in self._skipped]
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
