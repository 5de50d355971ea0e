"""Outlook's .pst and .ost: a tree of folders in one file, read through libpff."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import pypff

from nbcore.errors import SourceError
from nbcore.results import Progress, Skipped, no_progress
from nbcore.sources.folder import Folder, Items, Known, RawMessage, never, printable, unreadable
from nbcore.sources.outlook.conversion import convert
from nbcore.sources.outlook.item import Item, Tag
from nbcore.sources.roles import Role, role_within
from nbcore.sources.unpacking import READ_ERRORS

_TAGS = frozenset(Tag)
_OBJECT = 0xD  # a property type
_NODE_TYPE, _SEARCH_FOLDER = 0x1F, 0x3  # a search folder lists other folders' messages
_DAMAGE = (OSError, ValueError, LookupError, MemoryError, SystemError)


class _Node(NamedTuple):
    folder: Any
    names: list[str]


class PstFolder(Folder):
    """One folder of the file."""

    def __init__(self, path: Path, node: _Node, role: Role, size_of_item: int) -> None:
        super().__init__(path, "/".join([path.stem, *node.names]), role)
        self._identifier: int = node.folder.identifier
        self.key = f"{self.key}#{self._identifier}"
        self._size_of_item = size_of_item
        self._items: int = node.folder.number_of_sub_messages
        self.size = self._items * size_of_item
        kind = _item(node.folder).text(Tag.FOLDER_CLASS, "ascii")
        self._for_mail = not kind or kind.startswith(("IPF.Note", "IPF.Imap"))

    def count(self, progress: Progress = no_progress) -> int:
        return self._items if self._for_mail else 0

    def read(self, bookmark: str = "", known: Known = never) -> Items:
        try:
            with _open(self.path) as file:
                for folder, _ in _walk(file):
                    if folder.identifier == self._identifier:
                        for index in range(folder.number_of_sub_messages):
                            yield from self._read_item(folder, index)
                        return
        except READ_ERRORS as error:
            yield unreadable(self.key, error)

    def _read_item(self, folder: Any, index: int) -> Items:
        source = f"{self.key}/item {index + 1}"
        try:
            message = folder.get_sub_message(index)
            source = f"{self.key}/{message.identifier}"
            blank = RawMessage(b"", source, self.role, size=self._size_of_item)
            yield convert(_message(message), blank)
        except _DAMAGE:
            yield Skipped(source, "a damaged Outlook item")


def pst_folders(path: Path) -> list[Folder | Skipped]:
    """The folders of the file that hold anything, and those too damaged to tell."""
    with _open(path) as file:
        store = _item(file.message_store)
        special: dict[int, Role] = {
            _folder_id(store, Tag.TRASH_FOLDER): "trash",
            _folder_id(store, Tag.SENT_FOLDER): "sent",
        }
        folders: list[Folder | Skipped] = []
        counted: list[tuple[_Node, int]] = []
        for node in _walk(file):
            try:
                counted.append((node, node.folder.number_of_sub_messages))
            except _DAMAGE:
                source = "/".join([printable(path), *node.names])
                folders.append(Skipped(source, "a damaged Outlook folder"))
        size_of_item = file.size // max(sum(count for _, count in counted), 1)
        for node, count in counted:
            if count:
                role = special.get(node.folder.identifier) or role_within(node.names)
                folders.append(PstFolder(path, node, role, size_of_item))
        return folders


@contextmanager
def _open(path: Path) -> Iterator[Any]:
    with path.open("rb") as stream:
        file = pypff.file()
        try:
            file.open_file_object(stream)
            yield file
        except (*_DAMAGE, AttributeError) as error:  # libpff gives None for a missing root
            raise SourceError("it is a damaged Outlook file") from error


def _walk(file: Any) -> Iterator[_Node]:
    top = _folder_id(_item(file.message_store), Tag.TOP_FOLDER)
    pending, seen = [_Node(file.root_folder, [])], set()
    while pending:
        folder, names = node = pending.pop()
        if folder.identifier in seen or folder.identifier & _NODE_TYPE == _SEARCH_FOLDER:
            continue
        seen.add(folder.identifier)
        yield node
        for index in reversed(range(folder.number_of_sub_folders)):
            child = folder.get_sub_folder(index)
            is_top = child.identifier == top or child.name == "IPM_SUBTREE"
            pending.append(_Node(child, [] if is_top else [*names, child.name or "?"]))


def _folder_id(store: Item, tag: Tag) -> int:
    return int.from_bytes(store.data(tag)[-4:], "little")


def _message(message: Any) -> Item:
    item = _item(message)

    def recipients() -> Iterator[Item]:
        with suppress(*_DAMAGE):
            if table := message.recipients:
                yield from (Item(_properties(row)) for row in table.record_sets)

    def attachments() -> Iterator[Item]:
        with suppress(*_DAMAGE):  # the text is worth having without them
            yield from map(_item, message.attachments)

    item.recipients, item.attachments = recipients, attachments
    return item


def _item(item: Any) -> Item:
    return Item(_properties(item.get_record_set(0)) if item.number_of_record_sets else {})


def _properties(record_set: Any) -> dict[int, tuple[int, bytes]]:
    return {
        entry.entry_type: (entry.value_type, entry.data or b"")
        for entry in record_set.entries
        if entry.entry_type in _TAGS and entry.value_type != _OBJECT
    }
