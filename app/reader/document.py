"""Writes a DisplayText into a Qt document. No markup reaches it, so it can load nothing."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
    QTextLength,
    QTextTableCellFormat,
    QTextTableFormat,
)

from nbcore.mail.shape import Look
from nbcore.results import Span
from ..theme.colours import colours
from ..theme.painting import icon
from .items import Image, Item, OpenTable, Paragraph, Run

LINE_SPACING = 4.0
INDENT = 16
SMALL = 0.88


class DocumentWriter:
    def __init__(self, document: QTextDocument) -> None:
        self.urls: list[str] = []  # an anchor's href is its place here
        self.buttons: list[Span] = []
        self.first_hidden: int | None = None
        self._document = document
        self._metrics = QFontMetricsF(document.defaultFont())
        self._formats: dict[tuple[int, str, bool], QTextCharFormat] = {}

    def write(self, items: list[Item]) -> None:
        cursor = QTextCursor(self._document)
        cursor.beginEditBlock()
        cursor.setBlockFormat(self._block(Paragraph()))
        for item in items:
            if isinstance(item, Run):
                self._write_run(cursor, item)
            elif isinstance(item, Paragraph):
                cursor.insertBlock(self._block(item), QTextCharFormat())
            elif isinstance(item, Image):
                self._write_image(cursor, item)
            elif isinstance(item, OpenTable):
                self._open_table(cursor, item)
            else:  # the next block is the next cell's, or the one after the table
                cursor.movePosition(QTextCursor.MoveOperation.NextBlock)
                cursor.setBlockFormat(self._block(Paragraph()))
        cursor.endEditBlock()

    def _write_run(self, cursor: QTextCursor, run: Run) -> None:
        key = run.look, run.role, bool(run.url)
        if key not in self._formats:
            self._formats[key] = self._format(run)
        start, look = cursor.position(), QTextCharFormat(self._formats[key])
        self._link(look, run.url)
        cursor.insertText(run.text, look)
        if run.role == "hidden" and self.first_hidden is None:
            self.first_hidden = start
        if run.look & Look.BUTTON:
            is_same = self.buttons and self.buttons[-1][1] == start
            self.buttons.append((self.buttons.pop()[0] if is_same else start, cursor.position()))

    def _format(self, run: Run) -> QTextCharFormat:
        look, made, theme = Look(run.look), QTextCharFormat(), colours()
        is_aside = run.role in ("note", "host") or Look.ALT in look
        scale = 1.4 if Look.TITLE in look else 1.18 if Look.HEADING in look else 1
        if scale == 1 and (is_aside or Look.SMALL in look):
            scale = SMALL
        made.setFontPointSize(self._document.defaultFont().pointSizeF() * scale)
        if scale > 1 or look & (Look.BOLD | Look.BUTTON) or run.role == "misnamed":
            made.setFontWeight(QFont.Weight.DemiBold)
        made.setFontItalic(Look.ITALIC in look or run.role == "hidden")
        made.setFontStrikeOut(Look.STRUCK in look)
        if Look.FIXED_WIDTH in look:
            fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
            made.setFontFamilies(fixed.families())
        if run.role == "hidden":
            made.setBackground(theme.track)
        elif run.role == "misnamed":
            made.setForeground(theme.spam)
        elif is_aside:
            made.setForeground(theme.muted)
        elif run.url:
            made.setForeground(theme.accent)
        return made

    def _link(self, look: QTextCharFormat, url: str) -> None:
        if url:
            if self.urls[-1:] != [url]:
                self.urls.append(url)
            look.setAnchor(True)
            look.setAnchorHref(str(len(self.urls) - 1))

    def _block(self, paragraph: Paragraph) -> QTextBlockFormat:
        made, hanging = QTextBlockFormat(), self._metrics.horizontalAdvance(paragraph.marker)
        made.setLineHeight(LINE_SPACING, made.LineHeightTypes.LineDistanceHeight.value)
        made.setTopMargin(paragraph.space)
        made.setLeftMargin(INDENT * min(paragraph.indent, 6) + hanging)
        made.setTextIndent(-hanging)
        return made

    def _write_image(self, cursor: QTextCursor, image: Image) -> None:
        made = QTextImageFormat()
        made.setName(f"picture:{cursor.position()}" if image.picture else "picture:none")
        if image.picture:
            made.setWidth(image.picture.width())
            made.setMaximumWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
        else:
            made.setWidth(self._metrics.ascent())
            made.setVerticalAlignment(made.VerticalAlignment.AlignMiddle)
        picture = image.picture or icon("picture").pixmap(round(2 * self._metrics.ascent()))
        kind = QTextDocument.ResourceType.ImageResource
        self._document.addResource(kind, QUrl(made.name()), picture)
        self._link(made, image.url)
        cursor.insertImage(made)

    def _open_table(self, cursor: QTextCursor, opening: OpenTable) -> None:
        frame, cell = QTextTableFormat(), QTextTableCellFormat()
        frame.setBorder(0)
        frame.setCellSpacing(0)
        frame.setTopMargin(6)
        frame.setBottomMargin(6)
        cell.setTopPadding(4)
        cell.setRightPadding(12)
        cell.setBottomBorder(1)
        cell.setBottomBorderStyle(frame.BorderStyle.BorderStyle_Solid)
        cell.setBottomBorderBrush(colours().border)
        last_row, last_column, last_width = opening.places[-1]
        table = cursor.insertTable(last_row + 1, last_column + last_width, frame)
        for row, column, width in opening.places:
            if width > 1:
                table.mergeCells(row, column, 1, width)
            table.cellAt(row, column).setFormat(cell)
        cursor.setPosition(table.firstPosition())
        cursor.setBlockFormat(self._block(Paragraph()))
