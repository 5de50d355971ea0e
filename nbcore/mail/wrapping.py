"""Takes off another spam filter's report, so that its verdict is not learned.

A sender can imitate the report, to hide text in it or to pass off forged headers as the original's.
But mail from a sender has a Received header from its journey on top, and a true report has none.
"""

import re
from dataclasses import replace

from nbcore.mail.addresses import read_sender
from nbcore.mail.mime import Part, read_parts

_RECEIVED = re.compile(rb"^received[ \t]*+:(.*+(?:\n[ \t].*+)*+)", re.IGNORECASE | re.MULTILINE)
_FILTER_HOP = re.compile(rb"from localhost by \S++ with spamassassin\b")
# A sender chooses the name after "from", so these look only at what the server wrote.
_SAME_MACHINE = re.compile(
    rb"from \S++ \((?:localhost\S*+ )?\[(?:127\.0\.0\.1|(?:ipv6:)?::1)\]\) by "
    rb"|by \S++ \(postfix, from userid \d++\)|\(qmail \d++ invoked by |\(from \S+@localhost\) by "
)
_DELIVERY = re.compile(rb" with (?:lmtp|pop3|imap|local|spam-scanned)")
_TRANSFER = re.compile(rb" with (?:microsoft )?\w*smtp")


def without_report(parts: list[Part]) -> list[Part]:
    """The original's parts, if the user's own SpamAssassin wrapped it; else the same parts."""
    top = parts[0]
    if len(top.children) != 2 or top.children[1].parameters.get("x-spam-type") != b"original":
        return parts
    added_later = _above_filter(top.head)
    if added_later is None or top.children[0].content_type != "text/plain":
        return parts
    original, *inner = read_parts(top.children[1].content())
    if not _looks_the_same(top, original):
        return parts
    return [replace(original, head=added_later + original.head), *inner]


def _above_filter(head: bytes) -> bytes | None:
    """The headers above the filter's own Received, or None if the report may come from outside."""
    for received in _RECEIVED.finditer(head):
        hop = b" ".join(received[1].lower().split())
        if _FILTER_HOP.match(hop):
            return head[: received.start()]
        if not (_SAME_MACHINE.match(hop) or (_DELIVERY.search(hop) and not _TRANSFER.search(hop))):
            break
    return None


def _looks_the_same(report: Part, original: Part) -> bool:
    """The filter copies the sender and the subject, and may put a tag before the subject."""
    sender, inner_sender = (
        read_sender(part.fields.get(b"from", b"")) for part in (report, original)
    )
    subject, inner_subject = (part.fields.get(b"subject", b"") for part in (report, original))
    return sender[1] == inner_sender[1] and subject.rstrip().endswith(inner_subject.strip())
