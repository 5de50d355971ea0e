"""The left pane: views with their counts, each account's state, and what the filter still needs."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from ..core.overview import Overview
from ..core.session import LibrarySession
from ..core.views import ViewInfo
from ..services.account_sync import AccountSync
from ..theme.colours import colours
from ..theme.painting import RIGHT, Index, fill_rounded, font, icon, write_elided
from ..widgets.basic import frame, label, plain_tip
from ..wording import messages, number, still_needed, tr
from .account_cards import AccountCards

KEY = Qt.ItemDataRole.UserRole
COUNT = Qt.ItemDataRole.UserRole + 1
HAS_NEWS = Qt.ItemDataRole.UserRole + 2


class Sidebar(QWidget):
    chosen = Signal(str)

    def __init__(self, session: LibrarySession, overview: Overview, sync: AccountSync) -> None:
        super().__init__()
        self._session = session
        self._overview = overview
        self._view = ""
        self._listed: dict[str, ViewInfo] = {}
        self.list = ViewList()
        self.list.setAccessibleName(tr("Views"))
        self.list.setProperty("role", "side")
        self.list.setItemDelegate(ViewDelegate(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.items: dict[str, QListWidgetItem] = {}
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
        layout.addWidget(AccountCards(sync))
        self.setMinimumWidth(160)
        self.list.currentItemChanged.connect(lambda item: self.go_to(item.data(KEY)))
        overview.changed.connect(self._show_views)
        session.changed.connect(self._show_counts)
        session.open_failed.connect(self._show_counts)

    def go_to(self, view: str) -> None:
        if view != self._view:
            self._view = view
            self._show_views()
            self.chosen.emit(view)

    def _show_views(self) -> None:
        overview = self._overview
        if overview.is_known and self._view not in overview.views:  # its account or folder has gone
            self.go_to("all")
        wanted = {
            key: view
            for key, view in overview.views.items()
            if key == self._view or overview.is_offered(key)
        }
        with QSignalBlocker(self.list):
            self._list_views(wanted)
            if (item := self.items.get(self._view)) and item is not self.list.currentItem():
                self.list.setCurrentItem(item)
        self._show_counts()

    def _list_views(self, wanted: dict[str, ViewInfo]) -> None:
        """Rows that stay are left alone, since one may be under a click."""
        if wanted == self._listed:
            return
        for row in reversed(range(self.list.count())):
            key = self.list.item(row).data(KEY)
            if key not in wanted or wanted[key] != self._listed[key]:
                self.list.takeItem(row)
                self.items.pop(key, None)
        self._listed, section, row = wanted, "", 0
        for key, view in wanted.items():
            if view.section != section:
                section, heading = view.section, QListWidgetItem(view.section)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                self.list.insertItem(row, heading)
                row += 1
            if key not in self.items:
                item = self.items[key] = QListWidgetItem(icon(view.icon), view.name)
                item.setData(KEY, key)
                item.setToolTip(plain_tip(f"{view.name}\n{view.about}"))
                self.list.insertItem(row, item)
            row += 1

    def _show_counts(self) -> None:
        stats = self._session.state.stats if self._session.state else None
        counts = dict(self._overview.counts)
        if stats:
            counts.update(stats.views.items(), all=stats.messages)
        for key, item in self.items.items():
            count = counts.get(key, 0)
            updating = stats and stats.updating and key in ("unsure", "spam", "ham")
            shown = "≈ " * bool(updating) + number(count) if count else ""
            spoken = tr("about {messages}, updating") if updating else "{messages}"
            spoken = spoken.format(messages=messages(count)) if key in counts else ""
            if new := self._overview.new.get(key, 0):
                shown = number(new)
                spoken += ", " + tr("{n} new").format(n=number(new))
            elif key == "learned":  # no room, and nothing to act on
                shown = ""
            item.setData(COUNT, shown)
            item.setData(HAS_NEWS, new > 0)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, spoken)
        needed = still_needed(stats.needs) if stats and stats.messages else ""
        self._needs.setText(needed)
        self._card.setVisible(bool(needed))


class ViewList(QListWidget):
    def dataChanged(self, first: Index, last: Index, roles: Sequence[int] = ()) -> None:
        """A new count changes no row's size, so Qt need not lay out and paint them all."""
        QAbstractItemView.dataChanged(self, first, last, roles)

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
            write_elided(painter, area.adjusted(0, 10, 0, 0), index.data())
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
        width = painter.fontMetrics().horizontalAdvance(count)
        if index.data(HAS_NEWS):
            badge = QRectF(area.right() - width - 5, area.center().y() - 7, width + 11, 16)
            fill_rounded(painter, badge, colours().accent, 8)
            painter.setPen(colours().base)
            width += 8
        painter.drawText(area, RIGHT, count)
        picture = index.data(Qt.ItemDataRole.DecorationRole)
        picture.paint(painter, QRect(area.x(), area.y(), 18, area.height()))
        area.adjust(26, 0, -width - 4 * bool(count), 0)
        painter.setFont(font(bold=selected))
        painter.setPen(colours().text)
        write_elided(painter, area, index.data())
