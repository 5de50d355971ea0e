"""Tidies the kinds of text that are not HTML. Frozen, since format1 reads with it."""

import re

from nbcore.mail.transfer import with_lf

_ENRICHED_COMMAND = re.compile(r"<<|<param>[^<]*+</param>|</?[a-z0-9-]{1,60}>", re.IGNORECASE)
_SIGNATURE_LINE = "-- "


def tidy(text: str) -> str:
    """With LF line ends, and no blank lines before or after."""
    if "\r" in text:
        text = with_lf(text.encode()).decode()
    return text.rstrip().lstrip("\n")


def unflow(text: str, delete_space: bool) -> str:
    """Joins the lines that format=flowed (RFC 3676) broke to fit the wire."""
    pieces = []
    open_depth = None  # the quote depth of a paragraph that goes on
    for line in text.split("\n"):
        content = line.lstrip(">")
        if content.startswith("From "):  # any marks are an mbox's escape
            content = line
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        is_signature = content == _SIGNATURE_LINE
        if depth != open_depth or is_signature:
            pieces.append("\n" + ">" * depth + " " if depth else "\n")
        flows = content.endswith(" ") and not is_signature
        pieces.append(content[:-1] if flows and delete_space else content)
        open_depth = depth if flows else None
    return "".join(pieces).strip("\n")


def strip_enriched(text: str) -> str:
    """text/enriched (RFC 1896) without its formatting commands."""
    return _ENRICHED_COMMAND.sub(lambda command: "<" if command[0] == "<<" else "", text).strip()
