"""What the reader asks of the library. All of it runs on the library's thread."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import nbcore
from nbcore.results import Evidence, Explanation, ModelName, Row, SenderHistory, Span
from ..wording import tr
from .display_text import DisplayText, Highlight
from .terms import found_spans
from .whereabouts import whereabouts

# Qt lays text out at about a thousand characters a millisecond, on the GUI thread.
BODY_CHARACTERS = 40_000
SUBJECT_CHARACTERS = 400
HEADER_CHARACTERS = 1000


class Asked(NamedTuple):
    """A message, and what of it is shown only on request."""

    id: int
    pictures: bool = False
    hidden: bool = False


@dataclass(frozen=True, slots=True)
class DisplayedMessage:
    """The parts of a message that no click changes."""

    asked: Asked
    sender_name: str
    sender_address: str
    fields: list[str]  # To, and others where they are there
    date: int | None
    subject: DisplayText
    body: DisplayText
    left_out: int  # characters
    attachments: list[tuple[str, int]]
    carried: int  # pictures
    has_hidden: bool

    @property
    def id(self) -> int:
        return self.asked.id


@dataclass(frozen=True, slots=True)
class Assessment:
    """What the filter makes of it now."""

    row: Row
    sender: SenderHistory
    whereabouts: str
    can_unsubscribe: bool
    chances: dict[ModelName, float]
    thresholds: tuple[float, float]  # of ham and of spam, as chances of spam
    reason: str
    explanation: Explanation  # by the model that is chosen
    subject_highlights: list[Highlight]
    body_highlights: list[Highlight]
    subject_terms: list[Span]  # where the search's words are shown
    body_terms: list[Span]


def load(
    library: nbcore.Library,
    asked: Asked,
    model: ModelName,
    every_model: bool,
    search: str,
    displayed: DisplayedMessage | None,
) -> tuple[DisplayedMessage, Assessment] | None:
    """Assess a message, reading it first unless `displayed` is it. None if it has been removed."""
    from nbcore.models import posterior  # not at the top, where it would delay the first paint

    message_id = asked.id
    rows = library.rows([message_id])
    if not rows:
        return None
    if displayed is None or displayed.asked != asked:
        displayed = _read(library, asked, rows[0])
    explanation = library.explain(message_id, model)
    ham, spam = map(posterior, library.thresholds())
    log_odds: dict[ModelName, float] = {"combined": rows[0].log_odds}
    if every_model:
        log_odds = library.log_odds(message_id)
    chances = {name: posterior(value) for name, value in log_odds.items()}
    return displayed, Assessment(
        rows[0],
        library.sender_history(message_id),
        whereabouts(library, rows[0]),
        library.unsubscribe_address(message_id) is not None,
        dict.fromkeys(chances, rows[0].p_spam) if rows[0].held == "one-class" else chances,
        (ham, spam),
        (explanation if model == "combined" else library.explain(message_id)).reason,
        explanation,
        displayed.subject.highlights(_in_field(explanation, "subject")),
        displayed.body.highlights(_in_field(explanation, "body")),
        _terms(search, displayed.subject),
        _terms(search, displayed.body),
    )


def _read(library: nbcore.Library, asked: Asked, row: Row) -> DisplayedMessage:
    from nbcore.mail.addresses import addresses_in
    from nbcore.mail.headers import find_header
    from nbcore.mail.shape import Hidden, Picture
    from .shaping import shaped

    message, shape = library.read(asked.id), library.shape(asked.id, asked.pictures)
    fields = {
        tr("To"): message.header("To"),
        tr("Cc"): message.header("Cc"),
        tr("Reply to"): message.header("Reply-To"),
        tr("List"): message.header("List-Id"),
    }
    if addresses_in(find_header(message.head, "reply-to")) == [message.sender_address]:
        del fields[tr("Reply to")]
    return DisplayedMessage(
        asked,
        message.sender_name[:HEADER_CHARACTERS],
        message.sender_address[:HEADER_CHARACTERS],
        [f"{name}: {value[:HEADER_CHARACTERS]}" for name, value in fields.items() if value],
        int(datetime.fromisoformat(row.date).timestamp()) if row.date else None,
        DisplayText(message.subject[:SUBJECT_CHARACTERS]),
        shaped(message, shape, BODY_CHARACTERS, asked.hidden),
        max(len(message.text) - BODY_CHARACTERS, 0),
        [(item.name or item.content_type, item.size) for item in message.attachments],
        len({each.source for each in shape if isinstance(each, Picture) and each.is_carried}),
        any(isinstance(each, Hidden) for each in shape),
    )


def _terms(search: str, shown: DisplayText) -> list[Span]:
    return list(filter(None, map(shown.shown_at, found_spans(search, shown.text))))


def _in_field(explanation: Explanation, field: str) -> list[Evidence]:
    return [item for item in explanation.evidence if item.field == field]
