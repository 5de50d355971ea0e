"""The manual's window: a list of pages, a search box and the page itself."""

from PySide6.QtCore import QEvent, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from .. import resources
from ..theme.colours import colours
from ..theme.painting import font, icon
from ..widgets.basic import label
from ..widgets.dialogs import ask
from ..wording import tr
from .pages import read_pages

_PAGE_STYLE = """
    a {{ color: {accent}; }}
    h2, h3 {{ margin-top: 22px; }}
    p, li {{ line-height: 125%; }}
    pre {{ background: {window}; white-space: pre-wrap; }}
    table {{ border-collapse: collapse; margin: 8px 0; }}
    th, td {{ border: 1px solid {border}; padding: 5px 8px; }}
    th {{ background: {window}; text-align: left; }}
    img {{ max-width: 100%; }}
"""


class ManualWindow(QDialog):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Hamlight Manual"))
        self._pages = read_pages()
        self._search = QLineEdit(placeholderText=tr("Search the manual"))
        self._search.setAccessibleName(self._search.placeholderText())
        self._search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self._search.textChanged.connect(self._narrow)
        self._search.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self._search.setFocus)
        self._no_match = label(tr("No page mentions that."), "muted", wrap=True)
        self._list = QListWidget()
        self._list.setWordWrap(True)
        self._list.setAccessibleName(tr("Pages"))
        self._list.setProperty("role", "side")
        self._list.setStyleSheet("QListView::item { padding: 6px; }")
        self._list.addItems([page.title for page in self._pages])
        self._list.currentRowChanged.connect(self._show_page)
        self._browser = QTextBrowser(openLinks=False)
        self._browser.setAccessibleName(tr("Manual page"))
        self._browser.setProperty("role", "bare")
        self._browser.setFont(font(1.05))
        self._browser.setSearchPaths([str(resources.MANUAL)])
        self._browser.document().setDocumentMargin(24)
        self._browser.anchorClicked.connect(self._follow)

        side = QVBoxLayout()
        side.setContentsMargins(12, 12, 12, 12)
        side.setSpacing(8)
        for part in (self._search, self._no_match, self._list):
            side.addWidget(part)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(side, 1)
        layout.addWidget(self._browser, 3)
        self.resize(1000, 640)
        self._no_match.hide()
        self._list.setCurrentRow(0)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._show_page()
        super().changeEvent(event)

    def _show_page(self) -> None:
        now = colours()
        self._browser.document().setDefaultStyleSheet(
            _PAGE_STYLE.format(
                accent=now.accent.name(), window=now.window.name(), border=now.border.name()
            )
        )
        self._browser.setHtml(self._pages[self._list.currentRow()].html())
        self._find_first()

    def _narrow(self, wanted: str) -> None:
        matches = [wanted.casefold() in page.markdown.casefold() for page in self._pages]
        if any(matches) and not matches[self._list.currentRow()]:
            self._list.setCurrentRow(matches.index(True))
        for row, matched in enumerate(matches):
            self._list.setRowHidden(row, not matched)
        self._no_match.setVisible(not any(matches))
        self._find_first()

    def _find_first(self) -> None:
        self._browser.moveCursor(QTextCursor.MoveOperation.Start)
        self._browser.find(self._search.text())

    def _find_next(self) -> None:
        if not self._browser.find(self._search.text()):
            self._find_first()

    def _follow(self, url: QUrl) -> None:
        names = [page.name for page in self._pages]
        if not url.isRelative():
            question, verb = tr("Open this link in your browser?"), tr("Open")
            ask(self, question, url.toString(), verb, lambda: QDesktopServices.openUrl(url))
        elif url.path() in ("", *names):
            self._search.clear()
            if url.path():
                self._list.setCurrentRow(names.index(url.path()))
            self._browser.scrollToAnchor(url.fragment())
