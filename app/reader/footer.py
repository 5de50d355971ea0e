"""The strip beneath a message: its attachments, and what else can be shown on request."""

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QVBoxLayout

from ..theme.painting import icon
from ..widgets.basic import ElidedLabel, button, label
from ..wording import counted, number, tr
from .loading import DisplayedMessage

LISTED_ATTACHMENTS = 30


class Footer(QFrame):
    pictures_toggled = Signal()
    hidden_toggled = Signal()

    def __init__(self, margin: int) -> None:
        super().__init__()
        self.setProperty("role", "footer")
        self._cut = label(wrap=True)
        self._clip = QLabel(pixmap=icon("attachment").pixmap(16))
        self._clip.setAccessibleName(tr("Attachments"))
        self._attachments = ElidedLabel()
        self._pictures = button("", self.pictures_toggled.emit, "link")
        self._hidden = button("", self.hidden_toggled.emit, "link")
        line = QHBoxLayout()
        line.addWidget(self._clip)
        line.addWidget(self._attachments, 1)
        for each in (self._pictures, self._hidden):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            line.addWidget(each)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(margin, 5, margin - 6, 5)
        layout.addWidget(self._cut)
        layout.addLayout(line)

    def show_message(self, displayed: DisplayedMessage) -> None:
        cut = tr("This message is very long. Its last {n} characters are not shown.")
        self._cut.setText(cut.format(n=number(displayed.left_out)))
        self._cut.setVisible(displayed.left_out > 0)
        listed = displayed.attachments[:LISTED_ATTACHMENTS]
        names = [f"{name[:100]} ({_size(size)})" for name, size in listed]
        self._attachments.setText(", ".join(names) + "…" * (listed != displayed.attachments))
        self._clip.setVisible(bool(names))
        show = counted(displayed.carried, tr("Show Picture"), tr("Show {n} Pictures"))
        self._pictures.setText(tr("Hide Pictures") if displayed.asked.pictures else show)
        self._pictures.setVisible(displayed.carried > 0)
        self._hidden.setText(tr("Hide Again") if displayed.asked.hidden else tr("Show Hidden Text"))
        self._hidden.setVisible(displayed.has_hidden)
        self.setVisible(any([names, displayed.left_out, displayed.carried, displayed.has_hidden]))


def _size(size: int) -> str:
    return QLocale().formattedDataSize(size, 0, QLocale.DataSizeFormat.DataSizeSIFormat)
