"""Maildir: a file for each message in cur/ and new/, with its marks in its name."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from nbcore.sources.files import MessageFiles
from nbcore.sources.folder import Items, RawMessage
from nbcore.sources.marks import Marks, header_marks, is_wanted

# Windows allows no colon in a name, so programs there write another character.
_FLAGS = re.compile(r"(?:[:!;_\uf022\uf03a]|%3A)2,([A-Za-z]*)(?:\.gz)?$")
_THUNDERBIRD = re.compile(rb"^(x-mozilla-[a-z2]+):(.*)", re.I | re.M)


def name_marks(name: str, keywords: Mapping[str, str]) -> Marks | None:
    """The marks in a Maildir file's name, or None if it is not such a name."""
    flags = _FLAGS.search(name)
    if not flags:
        return None
    letters = flags[1]
    named = [keywords[letter] for letter in letters if letter in keywords]
    wanted = is_wanted("R" in letters or "F" in letters, named)
    return Marks(wanted, "T" in letters, "drafts" if "D" in letters else None)


class Maildir(MessageFiles):
    """One Maildir folder, without its subfolders."""

    one_message_each = True

    def _read_file(self, file: Path, size: int) -> Items:
        try:
            yield from super()._read_file(file, size)
        except FileNotFoundError:
            # Reading or flagging a message renames its file.
            renamed = self._current_names.get(_FLAGS.sub("", file.name))
            if renamed is None:
                raise
            yield from super()._read_file(renamed, size)

    def _marks(self, file: Path, found: RawMessage) -> Marks | None:
        marks = name_marks(file.name, self._keywords)
        if marks is None and file.parent.name == "cur":
            # Thunderbird borrows the layout, but keeps its marks in headers.
            head = re.split(rb"\n\r?\n", found.raw[:4096], maxsplit=1)[0]
            headers = {name.lower(): value for name, value in _THUNDERBIRD.findall(head)[::-1]}
            return header_marks(headers, head)
        return marks

    @cached_property
    def _current_names(self) -> dict[str, Path]:
        return {_FLAGS.sub("", file.name): file for file in self.path.glob("cur/*")}

    @cached_property
    def _keywords(self) -> dict[str, str]:
        """The keywords that Dovecot writes as the letters a to z."""
        with suppress(OSError):
            if (table := self.path / "dovecot-keywords").is_file():
                lines = re.findall(r"^(\d\d?) (\S+)", table.read_text("latin-1"), re.M)
                return {chr(ord("a") + int(index)): keyword for index, keyword in lines}
        return {}
