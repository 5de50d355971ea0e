"""Finds the files that were pasted into plain text with uuencode."""

import re

from nbcore.mail.message import Attachment

_FILE = re.compile(
    r"^begin [0-7]{3,4} ([^\n]{1,255})\n"
    r"(?P<full>(?:M[ -`]{60,61}+(?:\n|\Z))*+)"
    r"(?P<last>[!-L][ -`]{4,61}+\n)?(?P<end>(?:[ `]?\n)?end$)?",
    re.MULTILINE,
)
# Capitals and spaces are valid in the encoding, so a sender could pass off shouting as a file.
_WORDS = re.compile(r"[A-Z]{2} [A-Z]{2,}+ [A-Z]{2}")
_LINE_BYTES = 45


def without_files(text: str) -> tuple[str, list[Attachment]]:
    files = []

    def take(found: re.Match[str]) -> str:
        full, last = found["full"], found["last"] or " \n"
        rest = ord(last[0]) - ord(" ")  # each line starts with the number of its bytes
        spare = len(last) - (rest + 2) // 3 * 4  # that number, the line end, and perhaps a checksum
        if spare not in (2, 3) or _WORDS.search(full + last) or not (full or found["end"]):
            return found[0]
        size = full.count("\n") * _LINE_BYTES + rest
        files.append(Attachment(found[1].strip(), "application/octet-stream", size))
        return ""

    return _FILE.sub(take, text) if "begin " in text else text, files
