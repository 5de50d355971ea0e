"""Reads training lines from a CSV file, as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from nbcore.errors import LimitError, SourceError
from nbcore.mail.charsets import decode_text
from nbcore.results import Label
from nbcore.textbook.examples import Example

# Exact fractions grow with the vocabulary. This is four times the SMS Spam Collection.
MAX_CSV_BYTES = 2_000_000

_DELIMITERS = ",;\t|"
_SEPARATOR_HINT = re.compile(r"\Asep=.")  # a first line that only Excel reads
_LABELS: dict[str, Label] = {
    "spam": "spam",
    "ham": "ham",
    "nospam": "ham",
    "notspam": "ham",
    "nonspam": "ham",
}
_TEXT_HEADINGS = {"text", "message", "body", "email", "mail", "sms", "content", "v2"}
_LABEL_HEADINGS = {"label", "class", "category", "type", "target", "v1"}


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def column_named(self, names: set[str]) -> int | None:
        return next((at for at, cell in enumerate(self.cells) if _key(cell) in names), None)


def read_examples(path: Path) -> list[Example]:
    """Rows of text and label, in either order, under an optional title and heading row."""
    text = _read(path)
    rows = max((_rows(path, text, delimiter) for delimiter in _DELIMITERS), key=_labelled_rows)
    votes = Counter(at for row in rows for at, cell in enumerate(row.cells) if _label(cell))
    if not votes:
        raise SourceError(f"{path} has no rows of text and a label of spam, ham or no spam.")
    label_column = max(votes, key=lambda column: (votes[column], column))
    heading, rows = _split_heading(rows, label_column)
    text_column = heading.column_named(_TEXT_HEADINGS) if heading else None
    if text_column is None:
        text_column = _wordiest_column(rows, label_column)
    if text_column is None or not any(row.cell(text_column) for row in rows):
        raise SourceError(f"{path} has labels but no column of text.")

    examples = []
    for row in rows:
        if label := _label(row.cell(label_column)):
            examples.append(Example(row.cell(text_column), label))
        elif not heading or row.cells != heading.cells:  # joined files repeat their headings
            raise SourceError(
                f"{path}, line {row.line}: the label is {row.cell(label_column)[:40]!r}, not "
                "spam, ham or no spam. Put text that holds commas in quotes, and call any "
                'headings "text" and "label".'
            )
    return examples


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_CSV_BYTES + 1)
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_CSV_BYTES:
        raise LimitError(f"{path} is over the textbook's limit of {MAX_CSV_BYTES // 10**6} MB.")
    return _SEPARATOR_HINT.sub("", decode_text(data))


def _rows(path: Path, text: str, delimiter: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(_Row(line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise SourceError(f"{path}, line {line}: {error}") from error
    return [row for row in rows if any(row.cells)]


def _labelled_rows(rows: list[_Row]) -> int:
    return sum(any(map(_label, row.cells)) for row in rows if len(row.cells) > 1)


def _split_heading(rows: list[_Row], label_column: int) -> tuple[_Row | None, list[_Row]]:
    """Only a heading that we know ends the title: a mistyped first label is never passed over."""
    for at, row in enumerate(rows):
        cell = row.cell(label_column)
        if _label(cell):
            break
        if _key(cell) in _LABEL_HEADINGS:
            return row, rows[at + 1 :]
    return None, rows


def _wordiest_column(rows: list[_Row], label_column: int) -> int | None:
    letters: Counter[int] = Counter()
    for row in rows:
        for at, cell in enumerate(row.cells):
            if at != label_column:
                letters[at] += sum(map(str.isalpha, cell))
    return max(letters, key=letters.__getitem__, default=None)


def _label(cell: str) -> Label | None:
    return _LABELS.get(_key(cell))


def _key(cell: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell)).casefold()
