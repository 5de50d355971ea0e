"""The message itself: subject, sender, attachments and body."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QLayout, QToolTip, QVBoxLayout

from nbcore.results import Evidence
from ..theme.painting import font, icon
from ..widgets.basic import ElidedLabel, frame, label
from ..wording import long_date, tr, warning_lines
from .footer import Footer
from .links import offer_link
from .loading import Assessment, DisplayedMessage
from .options import HIGHLIGHTS, ZOOM
from .sender_line import about_check, sender_line
from .tinted_text import TintedText
from .tints import scale_of

MARGIN = 20
SUBJECT_LINES = 3
MOST_FIELDS = 4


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
        self.body.setPlaceholderText(tr("This message has no text."))
        self.body.document().setDocumentMargin(MARGIN)
        # A bar that came and went would make Qt lay each message out twice.
        self.body.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.body.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
        bar.setEnabled(False)
        for text in (self.subject, self.body):
            text.link_chosen.connect(partial(offer_link, self))
        self._name = ElidedLabel()
        self._name.setFont(font(bold=True))
        self._date = label(role="muted")
        self._address = ElidedLabel("muted")
        self._history = label(role="muted", wrap=True)
        self._history.setFont(font(0.9))
        self._fields = [ElidedLabel("muted") for _ in range(MOST_FIELDS)]
        self._warnings = label(wrap=True)
        self._whereabouts = label(wrap=True)
        self._whereabouts.setProperty("role", "header")
        self._whereabouts.setFont(font(0.9))
        self._whereabouts.setContentsMargins(MARGIN, 5, MARGIN, 5)
        self.footer = Footer(MARGIN)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._make_heading())
        layout.addWidget(self._whereabouts)
        layout.addWidget(self._make_warning_strip())
        layout.addWidget(self.body, 1)
        layout.addWidget(self.footer)
        self._layouts = self.findChildren(QLayout)[::-1]

    def apply_options(self) -> None:
        self.body.zoom_to(font(1.08 * ZOOM.get() / 100))
        for text in (self.subject, self.body):
            text.set_tinted(HIGHLIGHTS.get())

    def show_message(self, displayed: DisplayedMessage, is_same: bool) -> None:
        QToolTip.hideText()
        self.subject.show_text(displayed.subject)
        self._fit_subject()
        self.body.show_text(displayed.body, keep_place=is_same)
        self._name.setText(displayed.sender_name or displayed.sender_address or tr("(no sender)"))
        self._address.setText(displayed.sender_address)
        self._address.setVisible(bool(displayed.sender_name))
        for line, text in zip(self._fields, [*displayed.fields, *[""] * MOST_FIELDS], strict=False):
            line.setText(text)
            line.setVisible(bool(text))
        self._date.setText("" if displayed.date is None else long_date(displayed.date))
        self.footer.show_message(displayed)
        self._history.setVisible(bool(displayed.sender_address))

    def show_assessment(self, assessment: Assessment) -> None:
        self._warnings.setText(warning_lines(assessment.row.warnings))
        self._warning_strip.setVisible(bool(assessment.row.warnings))
        self._history.setText(sender_line(assessment.sender))
        self._history.setToolTip(about_check(assessment.sender))
        self._whereabouts.setText(assessment.whereabouts)
        for layout in self._layouts:
            layout.activate()  # or the first frame would have the last message's heights
        scale = scale_of(assessment.explanation.evidence)
        self.subject.show_highlights(assessment.subject_highlights, scale, assessment.subject_terms)
        self.body.show_highlights(assessment.body_highlights, scale, assessment.body_terms)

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
        for line in self._fields:
            layout.addWidget(line)
        layout.addSpacing(3)
        layout.addWidget(self._history)
        return heading

    def _make_warning_strip(self) -> QFrame:
        sign = QLabel(pixmap=icon("warning").pixmap(20))
        sign.setAccessibleName(tr("Warning"))
        self._warning_strip = frame("warning")
        self._warning_strip.hide()
        layout = QHBoxLayout(self._warning_strip)
        layout.setContentsMargins(MARGIN, 8, MARGIN, 8)
        layout.setSpacing(10)
        layout.addWidget(sign, 0, Qt.AlignmentFlag.AlignTop)
        layout.addWidget(self._warnings, 1)
        return self._warning_strip

    def _fit_subject(self) -> None:
        tallest = SUBJECT_LINES * (self.subject.fontMetrics().height() + 4)
        self.subject.setFixedHeight(
            min(math.ceil(self.subject.document().size().height()), tallest)
        )
