"""The posterior, as a sentence, a bar and a fraction."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from nbcore.textbook.calculation import Calculation
from nbcore.textbook.exact import in_brief
from ..theme.colours import colours
from ..theme.painting import font, paint_bar
from ..widgets.basic import label
from ..wording import percent, tr


class _Bar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.share: float | None = None
        self.setFixedHeight(12)
        self.setAccessibleName(tr("Chance of spam"))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_bar(painter, QRectF(self.rect()), self.share or 0, colours().spam_fill)


class Answer(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._verdict = label(role="heading")
        self._verdict.setFont(font(1.25, bold=True))
        self._chance = label(role="heading")
        self._bar = _Bar()
        self._working = label(role="muted", wrap=True)
        top = QHBoxLayout()
        top.addWidget(self._verdict, 1)
        top.addWidget(self._chance)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 12, 16, 12)
        layout.setSpacing(8)
        layout.addLayout(top)
        layout.addWidget(self._bar)
        layout.addWidget(self._working)

    def show_calculation(self, calculation: Calculation) -> None:
        share = None if calculation.p_spam is None else float(calculation.p_spam)
        verdicts = {
            "spam": tr("Verdict: spam"),
            "ham": tr("Verdict: ham"),
            "unsure": tr("No verdict"),
        }
        self._verdict.setText(verdicts[calculation.verdict])
        self._chance.setText(self._chance_text(calculation))
        self._working.setText(self._working_text(calculation))
        self._bar.share = share
        self._bar.setAccessibleDescription(self._chance.text())
        self._bar.update()

    def _chance_text(self, calculation: Calculation) -> str:
        p_spam = calculation.p_spam
        if p_spam is None:
            return ""
        # Unlike the filter, an unsmoothed model really can be certain.
        chance = f"{float(p_spam):.0%}" if p_spam in (0, 1) else percent(float(p_spam))
        return tr("{chance} chance of spam").format(chance=chance)

    def _working_text(self, calculation: Calculation) -> str:
        if calculation.p_spam is None:
            return tr(
                "Both classes have collapsed to zero, so P(spam) is 0/0 and has no value. "
                "Smoothing prevents this."
            )
        if not calculation.has_both_classes:
            return tr("The odds stay even until there are lines of both spam and ham.")
        result = in_brief(calculation.p_spam)
        working = tr("P(spam) = spam’s product over the sum of both: {result}")
        if not all(calculation.joint.values()):
            working += ". " + tr(
                "One factor of zero has wiped out a class, whatever the other words say."
            )
        return working.format(result=result)
