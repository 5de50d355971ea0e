"""The left pane: views with their counts, and what the filter still needs."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from ..core.session import LibrarySession
from ..core.views import views
from ..theme.colours import colours
from ..theme.painting import LEFT, RIGHT, Index, fill_rounded, font, icon, write_elided
from ..widgets.basic import frame, label
from ..wording import messages, number, still_needed, tr

KEY = Qt.ItemDataRole.UserRole
COUNT = Qt.ItemDataRole.UserRole + 1


class Sidebar(QWidget):
    chosen = Signal(str)

    def __init__(self, session: LibrarySession) -> None:
        super().__init__()
        self._session = session
        self.list = ViewList()
        self.list.setAccessibleName(tr("Views"))
        self.list.setProperty("role", "side")
        self.list.setItemDelegate(ViewDelegate(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.items = self._add_views()
        self._needs = label(role="muted", wrap=True)
        self._card = frame("card")
        self._card.hide()
        card = QVBoxLayout(self._card)
        card.setContentsMargins(10, 8, 10, 10)
        card.setSpacing(2)
        card.addWidget(label(tr("Still learning"), "heading"))
        card.addWidget(self._needs)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 0, 8, 8)
        layout.addWidget(self.list, 1)
        layout.addWidget(self._card)
        self.setMinimumWidth(160)
        self.list.currentItemChanged.connect(lambda item: self.chosen.emit(item.data(KEY)))
        session.changed.connect(self._show_counts)
        session.open_failed.connect(self._show_counts)

    def go_to(self, view: str) -> None:
        self.list.setCurrentItem(self.items[view])

    def _add_views(self) -> dict[str, QListWidgetItem]:
        items, section = {}, ""
        for key, view in views().items():
            if view.section != section:
                section = view.section
                QListWidgetItem(section, self.list).setFlags(Qt.ItemFlag.NoItemFlags)
            items[key] = QListWidgetItem(icon(view.icon), view.name, self.list)
            items[key].setData(KEY, key)
            items[key].setToolTip(view.about)
        return items

    def _show_counts(self) -> None:
        stats = self._session.state.stats if self._session.state else None
        counts: dict[str, int] = {}
        if stats:
            counts.update(stats.views.items(), all=stats.messages)
        for key, item in self.items.items():
            count = counts.get(key, 0)
            updating = stats and stats.updating and key in ("unsure", "spam", "ham")
            item.setData(COUNT, "≈ " * bool(updating) + number(count) if count else "")
            spoken = tr("about {messages}, updating") if updating else "{messages}"
            spoken = spoken.format(messages=messages(count)) if key in counts else ""
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, spoken)
        needed = still_needed(stats.needs) if stats and stats.messages else ""
        self._needs.setText(needed)
        self._card.setVisible(bool(needed))


class ViewList(QListWidget):
    def keyboardSearch(self, search: str) -> None:
        """S means Spam in this window. With nothing to label, it must not jump to Statistics."""


class ViewDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + (12 if index.data(KEY) else 18))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area: QRect = option.rect.adjusted(8, 0, -8, 0)
        painter.setPen(colours().muted)
        if not index.data(KEY):
            painter.setFont(font(0.9, bold=True))
            painter.drawText(area.adjusted(0, 10, 0, 0), LEFT, index.data())
            return
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            behind = colours().selection if selected else colours().hover
            fill_rounded(painter, QRectF(option.rect), behind, 6)
        if option.state & QStyle.StateFlag.State_HasFocus:
            focus = QRectF(0, area.y() + 7, 3, area.height() - 14)
            fill_rounded(painter, focus, colours().accent, 1.5)
        count = index.data(COUNT) or ""
        painter.setFont(font(0.92))
        painter.drawText(area, RIGHT, count)
        picture = index.data(Qt.ItemDataRole.DecorationRole)
        picture.paint(painter, QRect(area.x(), area.y(), 18, area.height()))
        area.adjust(26, 0, -painter.fontMetrics().horizontalAdvance(count), 0)
        painter.setFont(font(bold=selected))
        painter.setPen(colours().text)
        write_elided(painter, area, index.data())
