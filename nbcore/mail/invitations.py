"""What a mail program shows of an invitation (RFC 5545): its title, place and description."""

import re

from nbcore.mail.charsets import decode_text
from nbcore.mail.mime import Part
from nbcore.mail.plain import tidy
from nbcore.mail.transfer import with_lf

CALENDAR_TYPES = ("text/calendar", "application/ics")
_SHOWN = ("SUMMARY", "LOCATION", "DESCRIPTION")
_PROPERTY = re.compile(
    rf'^(BEGIN|END|{"|".join(_SHOWN)})(?:;(?:[^:"\n]++|"[^"\n]*+")*+)?:(.*+)',
    re.IGNORECASE | re.MULTILINE | re.ASCII,
)
_ESCAPE = re.compile(r"\\([\\;,nN])")


def read_invitations(parts: list[Part], body: str) -> str:
    """The text of these calendars, less what the body says already, as it often does."""
    values: dict[str, dict[str, None]] = {name: {} for name in _SHOWN}
    for part in parts:
        # A line may be folded inside a character.
        unfolded = with_lf(part.content()).replace(b"\n ", b"").replace(b"\n\t", b"")
        in_alarm = False
        for found in _PROPERTY.finditer(decode_text(unfolded, part.charset or "utf-8")):
            name, value = found[1].upper(), found[2].strip()
            if name not in values:
                in_alarm = name == "BEGIN" and value.upper() == "VALARM"
            elif not in_alarm:
                values[name][_ESCAPE.sub(_unescaped, value)] = None
    said = "".join(body.split())
    texts = (tidy("\n".join(each)) for each in values.values())
    return "\n".join(text for text in texts if "".join(text.split()) not in said)


def _unescaped(escape: re.Match[str]) -> str:
    return "\n" if escape[1] in "nN" else escape[1]
