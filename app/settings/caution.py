"""The one setting that moves the thresholds, with a preview on the user's own mail."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSlider, QVBoxLayout, QWidget

from nbcore import Library
from nbcore.models import posterior
from nbcore.results import Thresholds, Verdict
from ..core.session import LibrarySession
from ..theme.painting import icon
from ..widgets.basic import button, frame, label
from ..wording import number, percent, tr, verdict_name

STEPS = 20
USUAL = 0.5
SHOWN: tuple[Verdict, ...] = ("ham", "unsure", "spam")

Preview = tuple[Thresholds, dict[Verdict, int], dict[Verdict, int]]


class CautionSection(QWidget):
    def __init__(self, session: LibrarySession) -> None:
        super().__init__()
        self._session = session
        self._saved = USUAL
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, STEPS)
        self.slider.setPageStep(STEPS // 4)
        self.slider.setEnabled(False)
        self.slider.setAccessibleName(tr("From cautious to bold"))
        self._meaning = label(wrap=True)
        self._counts = {verdict: label(role="title") for verdict in SHOWN}
        self._changes = {verdict: label(role="muted") for verdict in SHOWN}
        self._apply = button(tr("Apply"), self._save, "primary")
        self._apply.setEnabled(False)
        self._lay_out()
        self.slider.valueChanged.connect(self._preview)
        session.read(lambda library: library.caution, self._show_saved, owner=self)

    def _caution(self) -> float:
        return 1 - self.slider.value() / STEPS

    def _move_to(self, caution: float) -> None:
        self.slider.setValue(round((1 - caution) * STEPS))

    def _show_saved(self, caution: float) -> None:
        self._saved = caution
        self._move_to(caution)
        self.slider.setEnabled(True)
        self._preview()

    def _preview(self) -> None:
        caution, saved = self._caution(), self._saved

        def job(library: Library) -> Preview:
            counts = library.preview_caution(caution)
            return library.thresholds(caution), counts, library.preview_caution(saved)

        self._apply.setEnabled(abs(caution - saved) > 0.5 / STEPS)
        self._session.read(job, self._show_preview, owner=self, key="caution")

    def _show_preview(self, preview: Preview) -> None:
        thresholds, counts, now = preview
        meaning = tr(
            "A message is called spam when its chance of being spam is {high} or more, "
            "and ham when it is {low} or less."
        )
        low, high = (percent(posterior(threshold)) for threshold in thresholds)
        self._meaning.setText(meaning.format(low=low, high=high))
        for verdict in SHOWN:
            change = counts[verdict] - now[verdict]
            text = tr("{n} more than now") if change > 0 else tr("{n} fewer than now")
            self._counts[verdict].setText(number(counts[verdict]))
            self._changes[verdict].setText(text.format(n=number(abs(change))) if change else " ")

    def _save(self) -> None:
        caution = self._caution()

        def job(library: Library) -> float:
            library.caution = caution
            return caution

        self._session.run(job, self._show_saved, owner=self)

    def _lay_out(self) -> None:
        advice = tr(
            "Cautious leaves more mail unsure, for you to decide. "
            "Bold decides more by itself, and is wrong more often."
        )
        scale = QHBoxLayout()
        scale.setSpacing(12)
        for part in (label(tr("Cautious")), self.slider, label(tr("Bold"))):
            scale.addWidget(part)
        cards = QHBoxLayout()
        for verdict in SHOWN:
            cards.addWidget(self._card(verdict), 1)
        buttons = QHBoxLayout()
        buttons.addStretch()
        buttons.addWidget(button(tr("Recommended"), partial(self._move_to, USUAL)))
        buttons.addWidget(self._apply)
        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        layout.addWidget(label(tr("How sure must Hamlight be?"), "heading"))
        layout.addWidget(label(advice, "muted", wrap=True))
        layout.addLayout(scale)
        layout.addWidget(self._meaning)
        layout.addWidget(label(tr("Your unlabelled mail would be:"), "muted"))
        layout.addLayout(cards)
        layout.addLayout(buttons)
        layout.addStretch()

    def _card(self, verdict: Verdict) -> QWidget:
        name = QHBoxLayout()
        name.addWidget(QLabel(pixmap=icon(verdict).pixmap(16)))
        name.addWidget(label(verdict_name(verdict)), 1)
        card = frame("card")
        inside = QVBoxLayout(card)
        inside.setSpacing(2)
        inside.addLayout(name)
        inside.addWidget(self._counts[verdict])
        inside.addWidget(self._changes[verdict])
        return card
