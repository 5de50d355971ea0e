"""What the marks that mail programs keep on a message say about it."""

import csv
import re
from collections.abc import Container, Iterable
from functools import lru_cache
from typing import NamedTuple

from nbcore.results import Label, Skipped
from nbcore.sources import role_names
from nbcore.sources.folder import DELETED, RawMessage
from nbcore.sources.roles import Role, plain_name, role_named

_NOT_JUNK = {"notjunk", "nonjunk"}
_GMAIL_ROLES: tuple[Role, ...] = ("drafts", "sent", "junk", "trash", "inbox")  # the first wins
_RECEIVED = re.compile(rb"^received:", re.I | re.M)


class Marks(NamedTuple):
    """One program's marks, in terms common to them all."""

    wanted: bool = False  # answered, starred or marked not junk
    deleted: bool = False
    role: Role | None = None  # where it differs from the folder's
    stub: bool = False
    forgeable: bool = False  # `wanted` rests on a header that the sender could have written

    def on(self, found: RawMessage) -> RawMessage | Skipped:
        """The message as these marks leave it."""
        if self.deleted:
            return Skipped(found.source, DELETED)
        role = self.role or found.role
        flag: Label | None = "ham" if self.wanted else None
        if self.forgeable and role == "junk":  # spam that lies, or misfiled ham: believe neither
            role, flag = "other", None
        return found._replace(
            role=role, flag=flag, partial=self.stub or found.partial, stub=self.stub
        )


def is_wanted(answered_or_starred: object, keywords: Iterable[str]) -> bool:
    """Whether the user showed that they want a message.

    Filters set the Junk keyword too, so it gives no label. It does cancel the other marks.
    """
    names = {keyword.lower().lstrip("$") for keyword in keywords}
    return "junk" not in names and bool(answered_or_starred or names & _NOT_JUNK)


def header_marks(headers: dict[bytes, bytes], head: bytes, separator: bytes = b"") -> Marks:
    """The marks that a mailbox keeps in headers, of which `headers` has the first of each.

    A sender can write these headers too, but never above the Received lines.
    """
    received = _RECEIVED.search(head)
    lines = head[: received.start() if received else None].lower().splitlines()
    above = {name: headers[name] for line in lines if (name := line.partition(b":")[0]) in headers}
    marks = _program_marks(headers, above, separator)
    if marks.wanted and not _program_marks(above, above, separator).wanted:
        return marks._replace(forgeable=True)
    return marks


def _program_marks(headers: dict[bytes, bytes], above: Container[bytes], separator: bytes) -> Marks:
    """Gmail's and Thunderbird's count below Received only if the separator shows their hand."""
    for name, value in headers.items():
        if name == b"x-gmail-labels" and (b"@xxx " in separator or name in above):
            return _gmail_marks(value)
        if name == b"x-mozilla-status" and (separator.startswith(b"From - ") or name in above):
            return _thunderbird_marks(headers)
    if b"x-evolution" in headers:
        bits = _hexadecimal(headers[b"x-evolution"].partition(b"-")[2].partition(b";")[0])
        return Marks(bool(bits & 0x9), bool(bits & 0x2), "drafts" if bits & 0x4 else None)
    letters = headers.get(b"x-status", b"").strip()
    if letters.strip(b"ADFTRON$"):  # some other use of the name
        letters = b""
    wanted = is_wanted(b"A" in letters or b"F" in letters, _words(headers, b"x-keywords"))
    return Marks(wanted, b"D" in letters, "drafts" if b"T" in letters else None)


def _thunderbird_marks(headers: dict[bytes, bytes]) -> Marks:
    replied, starred, expunged, partial, deleted_on_server = 0x2, 0x4, 0x8, 0x400, 0x200000
    bits = _hexadecimal(headers[b"x-mozilla-status"])
    more_bits = _hexadecimal(headers.get(b"x-mozilla-status2", b""))
    return Marks(
        wanted=is_wanted(bits & (replied | starred), _words(headers, b"x-mozilla-keys")),
        deleted=bool(bits & expunged or more_bits & deleted_on_server),
        stub=bool(bits & partial),
    )


@lru_cache(maxsize=1024)
def _gmail_marks(value: bytes) -> Marks:
    from email.policy import default

    text = "".join(value[:4096].decode("utf-8", "replace").splitlines()).strip()
    text = " ".join(str(default.header_factory("X-Gmail-Labels", text)).split())
    labels = {plain_name(label) for label in next(csv.reader([text], skipinitialspace=True), [])}
    # Gmail has one spam label, so "Junk" or "Bulk" is a label that the user made up.
    roles = {role_named(label) for label in labels - {"junk", "bulk"}}
    role = next((role for role in _GMAIL_ROLES if role in roles), None)
    return Marks(wanted=not labels.isdisjoint(role_names.STARRED), role=role)


def _hexadecimal(value: bytes) -> int:
    return int(value, 16) if re.fullmatch(rb"\s*[0-9A-Fa-f]{1,8}\s*", value) else 0


def _words(headers: dict[bytes, bytes], name: bytes) -> list[str]:
    return headers.get(name, b"").decode("latin-1").replace(",", " ").split()
