"""Tells tables of data from those that only place things on the page."""

from collections import Counter

from nbcore.mail.shape import Cell, Table

_MOST_COLUMNS = 8
_MOST_CELLS = 1000
_LONGEST_CELL = 300  # characters
_WIDEST_SPAN = 50


class OpenTable:
    def __init__(self) -> None:
        self._cells: list[Cell] = []
        self._row = self._column = self._width = 0
        self._reaches: dict[int, int] = {}  # the last row of each column's tallest cell

    def open_row(self) -> None:
        self._row += 1
        self._column = self._width = 0

    def open_cell(self, attributes: dict[str, str | None]) -> None:
        self._column += self._width
        while self._column < _WIDEST_SPAN and self._reaches.get(self._column, -1) >= self._row:
            self._column += 1
        self._width = _span(attributes.get("colspan"))
        for column in range(self._column, self._column + self._width):
            self._reaches[column] = self._row + _span(attributes.get("rowspan")) - 1

    def fill_cell(self, start: int, end: int) -> None:
        self._cells.append(Cell(start, end, self._row, self._column, self._width))

    def as_data(self) -> Table | None:
        """Without its empty rows and columns, which are spacers."""
        cells = self._cells
        rows = Counter(cell.row for cell in cells)
        columns = sorted({cell.column for cell in cells})
        full_rows = sum(count > 1 for count in rows.values())
        if full_rows < max(2, len(rows) / 2) or len(columns) > _MOST_COLUMNS:
            return None
        if len(cells) > _MOST_CELLS or any(c.end - c.start > _LONGEST_CELL for c in cells):
            return None
        start, row_numbers = cells[0].start, {row: number for number, row in enumerate(rows)}
        packed = [
            Cell(
                cell.start - start,
                cell.end - start,
                row_numbers[cell.row],
                columns.index(cell.column),
                sum(cell.column <= each < cell.column + cell.width for each in columns),
            )
            for cell in cells
        ]
        return Table(start, cells[-1].end, packed)


def _span(value: str | None) -> int:
    return min(max(int(value[:4]), 1), _WIDEST_SPAN) if value and value.isdecimal() else 1
