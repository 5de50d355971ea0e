"""What the reader asks of the library. All of it runs on the library's thread."""

from __future__ import annotations

from dataclasses import dataclass

import nbcore
from nbcore.results import Evidence, Explanation, ModelName, Row
from .display_text import DisplayText, Highlight

# Qt lays text out at about a thousand characters a millisecond, on the GUI thread.
BODY_CHARACTERS = 40_000
SUBJECT_CHARACTERS = 400
HEADER_CHARACTERS = 1000


@dataclass(frozen=True, slots=True)
class DisplayedMessage:
    """The parts of a message that no click changes."""

    id: int
    sender_name: str
    sender_address: str
    recipients: str
    date: int | None
    subject: DisplayText
    body: DisplayText
    attachments: list[tuple[str, int]]


@dataclass(frozen=True, slots=True)
class Assessment:
    """What the filter makes of it now."""

    row: Row
    chances: dict[ModelName, float]
    thresholds: tuple[float, float]  # of ham and of spam, as chances of spam
    reason: str
    explanation: Explanation  # by the model that is chosen
    subject_highlights: list[Highlight]
    body_highlights: list[Highlight]


def load(
    library: nbcore.Library, message_id: int, model: ModelName, displayed: DisplayedMessage | None
) -> tuple[DisplayedMessage, Assessment] | None:
    """Assess a message, reading it first unless `displayed` is it. None if it has been removed."""
    from nbcore.models import posterior  # not at the top, where it would delay the first paint

    rows = library.rows([message_id])
    if not rows:
        return None
    if displayed is None or displayed.id != message_id:
        displayed = _read(library, message_id)
    explanation = library.explain(message_id, model)
    ham, spam = map(posterior, library.thresholds())
    return displayed, Assessment(
        rows[0],
        {name: posterior(value) for name, value in library.log_odds(message_id).items()},
        (ham, spam),
        (explanation if model == "combined" else library.explain(message_id)).reason,
        explanation,
        displayed.subject.highlights(_in_field(explanation, "subject")),
        displayed.body.highlights(_in_field(explanation, "body")),
    )


def _read(library: nbcore.Library, message_id: int) -> DisplayedMessage:
    message = library.read(message_id)
    return DisplayedMessage(
        message_id,
        message.sender_name[:HEADER_CHARACTERS],
        message.sender_address[:HEADER_CHARACTERS],
        message.header("To")[:HEADER_CHARACTERS],
        message.date,
        DisplayText(message.subject, SUBJECT_CHARACTERS),
        DisplayText(
            message.text, BODY_CHARACTERS, [(a.start, a.end, a.url) for a in message.links]
        ),
        [(item.name or item.content_type, item.size) for item in message.attachments],
    )


def _in_field(explanation: Explanation, field: str) -> list[Evidence]:
    return [item for item in explanation.evidence if item.field == field]
