"""Recognises the verdict that Hamlight's `filter` or `export` wrote on a message."""

import re

# Hamlight writes it first. A sender's headers all end up below a Received line.
_STAMP = re.compile(rb"(?:(?!received:)[^\r\n]++\r?\n)*?x-hamlight: spam", re.IGNORECASE)


def is_stamped(raw: bytes) -> bool:
    return _STAMP.match(raw, 0, 4096) is not None
