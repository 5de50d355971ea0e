"""Reads Mork, the text database of Thunderbird's .msf files: tables, then a log of changes."""

import re
from collections.abc import Container, Iterator

Row = dict[bytes, bytes]
Key = tuple[bytes, int]  # a scope, and a number within it

_MAGIC = b"// <!-- <mdb:mork"
_VALUE = rb"[^)\\]*+(?:\\.[^)\\]*+)*+"
_TOKEN = re.compile(
    rb"""\s*+(?:
      //[^\n]*+
    | <\s*+(?P<columns><\(a=c\)>)?(?P<names>(?:\s++|//[^\n]*+|\(VALUE\))*+)>
    | \{(?P<emptied>-?)(?P<table>ID)\s*+(?:\{(?:\(VALUE\)|[^(}])*+\})?
    | (?P<end>\})
    | (?P<cut>-?)\s*+
      (?:\[(?P<cleared>-?)(?P<row>ID)(?P<cells>(?:\s*+\(VALUE\))*+)\s*+\] | (?P<reference>ID))
      (?:\s*+!\s*+[0-9A-F]++)?  # a new place in the table's order
    )""".replace(b"VALUE", _VALUE).replace(b"ID", rb"[0-9A-F]++(?::\^?\w++)?"),
    re.VERBOSE | re.DOTALL,
)
_NAME = re.compile(rb"//[^\n]*+|\(([0-9A-F]++)\s*+=(%b)\)" % _VALUE, re.DOTALL)
_CELL = re.compile(rb"\(\^([0-9A-F]++)\s*+([=^])(%b)\)" % _VALUE, re.DOTALL)
_ESCAPE = re.compile(rb"\\(?:\r\n|\n\r|\r|\n|(.))|\$([0-9A-Fa-f]{2})", re.DOTALL)


def read_tables(data: bytes, wanted: Container[bytes]) -> dict[Key, list[Row]]:
    """Each table's rows, with only the `wanted` columns. Damage raises ValueError."""
    if not data.startswith(_MAGIC):
        raise ValueError("not Mork")
    database = _Database(wanted)
    try:
        for text in _committed(data):
            database.read(text.rstrip())
    except KeyError as error:
        raise ValueError("an undefined name") from error
    rows = database.rows
    return {key: [rows.get(row, {}) for row in table] for key, table in database.tables.items()}


def is_unfinished(data: bytes) -> bool:
    """Whether the file ends in the middle of a group of changes."""
    return data.rfind(b"@$${") > data.rfind(b"@$$}")


def _committed(data: bytes) -> Iterator[bytes]:
    """The text, less the groups of changes that were abandoned or are still being written."""
    first, *groups = re.split(rb"@\$\$\{[0-9A-F]+\{@", data)
    yield first
    for group in groups:
        changes, _, ending = group.partition(b"@$$}")
        name, ended, after = ending.partition(b"}@")
        if ended and not name.startswith(b"~"):
            yield changes
        yield after


class _Database:
    def __init__(self, wanted: Container[bytes]) -> None:
        self._wanted = wanted
        self._columns: dict[bytes, bytes] = {}
        self._values: dict[bytes, bytes] = {}
        self.rows: dict[Key, Row] = {}
        self.tables: dict[Key, dict[Key, None]] = {}

    def read(self, text: bytes) -> None:
        at, scope, table = 0, b"", None
        while at < len(text):
            token = _TOKEN.match(text, at)
            if not token:
                raise ValueError("unknown syntax")
            at = token.end()
            if name := token["row"] or token["reference"]:
                key = self._key(name, scope)
                if token["row"]:
                    self._change(key, token["cells"], bool(token["cleared"]))
                if table is not None and token["cut"]:
                    table.pop(key, None)
                elif table is not None:
                    table[key] = None
            elif token["names"]:
                names = self._columns if token["columns"] else self._values
                names.update(_NAME.findall(token["names"]))
            elif token["table"]:
                key = self._key(token["table"], b"")
                scope, table = key[0], self.tables.setdefault(key, {})
                if token["emptied"]:
                    table.clear()
            elif token["end"]:
                scope, table = b"", None
        if table is not None:
            raise ValueError("cut short")

    def _key(self, name: bytes, usual_scope: bytes) -> Key:
        number, _, scope = name.partition(b":")
        if scope.startswith(b"^"):
            scope = self._columns[scope[1:]]
        return scope or usual_scope, int(number, 16)

    def _change(self, key: Key, cells: bytes, cleared: bool) -> None:
        row: Row = {}
        for name, kind, value in _CELL.findall(cells):
            if (column := self._columns[name]) in row:
                raise ValueError("two rows have run together")
            if column in self._wanted:
                row[column] = _ESCAPE.sub(_unescape, self._values[value] if kind == b"^" else value)
        self.rows[key] = row if cleared else self.rows.get(key, {}) | row


def _unescape(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[2], 16)]) if escape[2] else escape[1] or b""
