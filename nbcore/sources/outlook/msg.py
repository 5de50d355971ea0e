"""Outlook's .msg: one item in an OLE compound file ([MS-OXMSG])."""

import io
import re
import struct
from pathlib import Path

from olefile import OleFileIO
from oxmsg.storage import Storage

from nbcore.results import Skipped
from nbcore.sources.folder import NOT_MAIL, RawMessage
from nbcore.sources.outlook.conversion import convert
from nbcore.sources.outlook.item import Item

_FIXED_PROPERTIES = "__properties_version1.0"
_PROPERTY_STREAM = re.compile(r"__substg1\.0_([0-9A-F]{4})([0-9A-F]{4})", re.I)
_EMBEDDED_MESSAGE = "__substg1.0_3701000D"
_FIXED_TYPES = {0x3, 0x40}  # integers and times
# The length of the header before the fixed properties.
_OF_FILE, _OF_EMBEDDED, _OF_CHILD = 32, 24, 8


def is_msg(path: Path) -> bool:
    """Tells a .msg from the other compound files, such as Word's."""
    try:
        with path.open("rb") as stream, OleFileIO(stream) as compound:
            return bool(compound.exists(_FIXED_PROPERTIES))
    except Exception:  # damaged: `read_msg` will say so
        return path.suffix.lower() == ".msg"


def read_msg(file: RawMessage) -> RawMessage | Skipped:
    """Replace the bytes of a .msg file with the message that it holds."""
    try:
        with OleFileIO(io.BytesIO(file.raw)) as compound:
            if not compound.exists(_FIXED_PROPERTIES):
                return Skipped(file.source, NOT_MAIL)
            storage = Storage.from_ole(compound)
        return convert(_item(storage, _OF_FILE), file)
    except Exception:  # damage surfaces in olefile as errors of any class
        return Skipped(file.source, "a damaged Outlook message")


def _item(storage: Storage, header_length: int) -> Item:
    # Strings are taken undecoded, because oxmsg misreads several legacy code pages.
    properties: dict[int, tuple[int, bytes]] = {}
    for stream in storage.streams:
        if name := _PROPERTY_STREAM.fullmatch(stream.name):
            properties[int(name[1], 16)] = (int(name[2], 16), stream.bytes_)
        elif stream.name == _FIXED_PROPERTIES:
            for at in range(header_length, len(stream.bytes_) - 15, 16):
                kind, tag, value = struct.unpack_from("<HH4x8s", stream.bytes_, at)
                if kind in _FIXED_TYPES:
                    properties[tag] = (kind, value)
    inner = (child for child in storage.storages if child.name == _EMBEDDED_MESSAGE)
    return Item(
        properties,
        lambda: (_item(child, _OF_CHILD) for child in storage.iter_recipient_storages()),
        lambda: (_item(child, _OF_CHILD) for child in storage.iter_attachment_storages()),
        next((_item(child, _OF_EMBEDDED) for child in inner), None),
    )
