"""The flags of message files: in their names, or in sidecars, the files that lie beside them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePath
from typing import Literal

from nbcore.results import Skipped
from nbcore.sources import maildir, proton
from nbcore.sources.arrival import earliest
from nbcore.sources.flags import Flags
from nbcore.sources.folder import Items, RawMessage
from nbcore.sources.header_flags import top_flags
from nbcore.sources.thunderbird.index import Index, Outline
from nbcore.sources.thunderbird.status import UNLISTED

_SEQUENCES, _KEYWORDS, _INDEX = ".mh_sequences", "dovecot-keywords", ".msf"


def is_sidecar(name: str) -> bool:
    return name in (_SEQUENCES, _KEYWORDS, proton.LABELS) or name.endswith(
        (_INDEX, proton.METADATA)
    )


def index_of(store: PurePath) -> PurePath:
    """Where Thunderbird would keep the index of an mbox, or of a directory of its maildir store."""
    return store.parent / (store.name + _INDEX)


def sidecar_of(file: PurePath) -> PurePath | None:
    """Where a message file's flags would be, if its name does not hold them."""
    match _program(file):
        case "Thunderbird":
            return index_of(file.parent.parent)
        case "MH":
            return file.with_name(_SEQUENCES)
        case "Proton":
            return file.with_suffix(proton.METADATA)
    return None


def _program(file: PurePath) -> Literal["Maildir", "Thunderbird", "MH", "Proton", None]:
    """Which program lays out its files so."""
    *_, directory, name = "", *file.parts
    if directory == "new" or maildir.has_flags(name):
        return "Maildir"
    if directory == "cur":
        return "Thunderbird"
    return "MH" if name.isdecimal() else "Proton" if name.endswith(".eml") else None


def from_disk(path: PurePath) -> bytes | None:
    """A sidecar's content, or None if there is none."""
    with suppress(OSError):
        if Path(path).is_file():
            return Path(path).read_bytes()
    return None


class Sidecars:
    """One reading of them, on disk or in an archive."""

    def __init__(self, read: Callable[[PurePath], bytes | None]) -> None:
        self._read = read
        self._proton_exports: dict[tuple[str, ...], bool] = {}
        # Each of these is given a folder's directory.
        self._keywords = cache(lambda home: maildir.dovecot_keywords(read(home / _KEYWORDS) or b""))
        self._index = cache(lambda home: Index(read(index_of(home)) or b""))
        self._wanted = cache(lambda home: _wanted_in_mh(read(home / _SEQUENCES) or b""))
        self._folders = cache(lambda home: proton.own_folders(read(home / proton.LABELS) or b""))

    def mbox_index(self, mbox: PurePath, survey: Callable[[], Iterable[Outline]]) -> Index | None:
        data = self._read(index_of(mbox))
        return None if data is None else Index(data, survey)

    def flagged(self, file: PurePath, items: Items) -> Items:
        """What was read from `file`, as its flags leave it."""
        for item in items:
            if isinstance(item, RawMessage):
                flags = self._flags(file, item)
                if isinstance(flags, Skipped):
                    yield flags
                elif flags:
                    item = flags.apply(item)
            yield item

    def _flags(self, file: PurePath, message: RawMessage) -> Flags | Skipped | None:
        match _program(file):
            case "Maildir":
                return maildir.name_flags(file.name, self._keywords(file.parent.parent))
            case "Thunderbird":  # it borrows Maildir's layout, but not its flags
                named = maildir.name_flags(file.name, {})
                flags = self._index(file.parent.parent).file_flags(file.name)
                flags = (
                    flags
                    or top_flags(message.raw)
                    or (UNLISTED if file.suffix == ".eml" else named)
                )
                return flags._replace(arrived=earliest(flags.arrived, named.arrived))
            case "MH" if any(int(file.name) in run for run in self._wanted(file.parent)):
                return Flags("ham")
            case "Proton" if self._is_protons(file):
                metadata = self._read(file.with_suffix(proton.METADATA)) or b""
                source = message.source.removesuffix(".eml") + proton.METADATA
                flags = proton.proton_flags(metadata, self._folders(file.parent))
                return flags or Skipped(source, "missing or damaged, so its message has no folder")
        return None

    def _is_protons(self, file: PurePath) -> bool:
        """One file answers for its directory, which saves a look beside every .eml."""
        if (directory := file.parts[:-1]) not in self._proton_exports:
            metadata = self._read(file.with_suffix(proton.METADATA))
            labels = self._read(file.with_name(proton.LABELS)) or b""
            self._proton_exports[directory] = bool(metadata) or b'"Payload"' in labels
        return self._proton_exports[directory]


def _wanted_in_mh(sequences: bytes) -> list[range]:
    """The message numbers in lines such as "replied: 2 5-7"."""
    lines = b" ".join(re.findall(rb"^(?:flagged|replied):(.*)", sequences, re.M))
    runs = re.findall(rb"(\d{1,9})(?:-(\d{1,9}))?", lines)
    return [range(int(first), int(last or first) + 1) for first, last in runs]
