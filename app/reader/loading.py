"""What the reader asks of the library. All of it runs on the library's thread."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from app.reader.passage import Mark, Passage
from nbcore.results import Evidence, Explanation, ModelName, Row

if TYPE_CHECKING:
    from nbcore import Library

# Qt lays text out at about a thousand characters a millisecond, on the GUI thread.
BODY_CHARACTERS = 40_000
SUBJECT_CHARACTERS = 400
HEADER_CHARACTERS = 1000


@dataclass(frozen=True, slots=True)
class Letter:
    """The parts of a message that no click changes."""

    id: int
    sender_name: str
    sender_address: str
    recipients: str
    date: int | None
    subject: Passage
    body: Passage
    attachments: list[tuple[str, int]]


@dataclass(frozen=True, slots=True)
class Assessment:
    """What the filter makes of it now."""

    row: Row
    chances: dict[ModelName, float]
    explanation: Explanation
    subject_marks: list[Mark]
    body_marks: list[Mark]


def load(
    library: Library, message_id: int, model: ModelName, letter: Letter | None
) -> tuple[Letter, Assessment] | None:
    """Assess a message, reading it first unless `letter` is it. None if it has been removed."""
    from nbcore.models import posterior  # not at the top, where it would delay the first paint

    rows = library.rows([message_id])
    if not rows:
        return None
    if letter is None or letter.id != message_id:
        letter = _read(library, message_id)
    explanation = library.explain(message_id, model)
    return letter, Assessment(
        rows[0],
        {name: posterior(value) for name, value in library.log_odds(message_id).items()},
        explanation,
        letter.subject.marks(_in_field(explanation, "subject")),
        letter.body.marks(_in_field(explanation, "body")),
    )


def _read(library: Library, message_id: int) -> Letter:
    message = library.read(message_id)
    return Letter(
        message_id,
        message.sender_name[:HEADER_CHARACTERS],
        message.sender_address[:HEADER_CHARACTERS],
        message.header("To")[:HEADER_CHARACTERS],
        message.date,
        Passage(message.subject, SUBJECT_CHARACTERS),
        Passage(message.text, BODY_CHARACTERS, [(a.start, a.end, a.url) for a in message.links]),
        [(item.name or item.content_type, item.size) for item in message.attachments],
    )


def _in_field(explanation: Explanation, field: str) -> list[Evidence]:
    return [item for item in explanation.evidence if item.field == field]
