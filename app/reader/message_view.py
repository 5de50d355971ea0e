"""The message itself: subject, sender, attachments and body."""

import math
from functools import partial

from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QVBoxLayout

from nbcore.results import Evidence
from ..theme.painting import font, icon
from ..widgets.basic import ElidedLabel, frame, label
from ..wording import long_date, number, tr
from .links import offer_link
from .loading import Assessment, DisplayedMessage
from .tinted_text import TintedText
from .tints import full_strength

MARGIN = 20
SUBJECT_LINES = 3
LISTED_ATTACHMENTS = 30


class MessageView(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "paper")
        self.setMinimumWidth(280)
        self.subject = TintedText(tr("Subject"))
        self.subject.setFont(font(1.35, bold=True))
        self.subject.setPlaceholderText(tr("(no subject)"))
        self.subject.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.subject.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.subject.document().setDocumentMargin(0)
        self.subject.document().documentLayout().documentSizeChanged.connect(self._fit_subject)
        self.body = TintedText(tr("Message text"))
        self.body.setFont(font(1.08))
        self.body.setPlaceholderText(tr("This message has no text."))
        self.body.document().setDocumentMargin(MARGIN)
        for text in (self.subject, self.body):
            text.link_chosen.connect(partial(offer_link, self))
        self._name = ElidedLabel()
        self._name.setFont(font(bold=True))
        self._date = label(role="muted")
        self._address = ElidedLabel("muted")
        self._recipients = ElidedLabel("muted")
        self._attachments = ElidedLabel()
        self._cut = label(wrap=True)
        self._cut.setProperty("role", "footer")
        self._cut.setContentsMargins(MARGIN, 6, MARGIN, 6)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._make_heading())
        layout.addWidget(self.body, 1)
        layout.addWidget(self._cut)
        layout.addWidget(self._make_attachment_strip())

    def show_message(self, displayed: DisplayedMessage) -> None:
        self.subject.show_text(displayed.subject)
        self._fit_subject()
        self.body.show_text(displayed.body)
        self._name.setText(displayed.sender_name or displayed.sender_address or tr("(no sender)"))
        self._address.setText(displayed.sender_address)
        self._address.setVisible(bool(displayed.sender_name))
        self._recipients.setText(tr("To: {names}").format(names=displayed.recipients))
        self._recipients.setVisible(bool(displayed.recipients))
        self._date.setText("" if displayed.date is None else long_date(displayed.date))
        listed = displayed.attachments[:LISTED_ATTACHMENTS]
        names = [f"{name[:100]} ({_size(size)})" for name, size in listed]
        self._attachments.setText(", ".join(names) + "…" * (listed != displayed.attachments))
        self._attachment_strip.setVisible(bool(names))
        cut = tr("This message is very long. Its last {n} characters are not shown.")
        self._cut.setText(cut.format(n=number(displayed.body.left_out)))
        self._cut.setVisible(displayed.body.left_out > 0)

    def show_assessment(self, assessment: Assessment) -> None:
        strongest = full_strength(assessment.explanation.evidence)
        self.subject.show_highlights(assessment.subject_highlights, strongest)
        self.body.show_highlights(assessment.body_highlights, strongest)

    def reveal(self, evidence: list[Evidence]) -> None:
        self.subject.reveal(evidence)
        self.body.reveal(evidence)

    def _make_heading(self) -> QFrame:
        sender = QHBoxLayout()
        sender.setSpacing(12)
        sender.addWidget(self._name, 1)
        sender.addWidget(self._date)
        heading = frame("masthead")
        layout = QVBoxLayout(heading)
        layout.setContentsMargins(MARGIN, 14, MARGIN, 12)
        layout.setSpacing(1)
        layout.addWidget(self.subject)
        layout.addSpacing(4)
        layout.addLayout(sender)
        layout.addWidget(self._address)
        layout.addWidget(self._recipients)
        return heading

    def _make_attachment_strip(self) -> QFrame:
        clip = QLabel(pixmap=icon("attachment").pixmap(16))
        clip.setAccessibleName(tr("Attachments"))
        self._attachment_strip = frame("footer")
        layout = QHBoxLayout(self._attachment_strip)
        layout.setContentsMargins(MARGIN, 8, MARGIN, 8)
        layout.addWidget(clip)
        layout.addWidget(self._attachments, 1)
        return self._attachment_strip

    def _fit_subject(self) -> None:
        tallest = SUBJECT_LINES * (self.subject.fontMetrics().height() + 4)
        self.subject.setFixedHeight(
            min(math.ceil(self.subject.document().size().height()), tallest)
        )


def _size(size: int) -> str:
    return QLocale().formattedDataSize(size, 0, QLocale.DataSizeFormat.DataSizeSIFormat)
