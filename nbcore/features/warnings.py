"""The tricks that a message shows by itself. Each test lets honest mail's habits pass."""

import re
from collections.abc import Iterator

from nbcore.features.authentication import Authentication
from nbcore.features.disguises import Imitations, is_disguised
from nbcore.features.provenance import Provenance
from nbcore.features.sites import (
    ADDRESS,
    domains_in,
    free_mailbox,
    is_file_name,
    is_free_mail,
    site,
)
from nbcore.mail import Link
from nbcore.results import WarningCode

_ONLY_AN_ADDRESS = re.compile(r"\s*+(?:https?://|www\.)\S++\s*+|\s*+[\w.-]++(?:/\S*+)?\s*+", re.I)
_NAME_BEFORE_HOST = re.compile(r"\s*+\w++://[^/\\?#]*\.[^/\\?#]*@")
_AFTER_HOST = re.compile(r"\s*+\w++:[/\\]{2}[^/\\?#]*+(.*)", re.DOTALL)
_TRACKING_CODE = re.compile(r"(?=[\w%=~.-]*?\d)[\w%=~.-]{16}")
_TRACKING_HOST = re.compile(
    r"(?:\w|ct|em|go|url\d*|clicks?|clk|e?mail|li?nks?|redirect|track(?:ing|er)?|trk)\d*\."
)
_RUNS_CODE = re.compile(
    r"""\.(?: apk | appx | bat | chm | cmd | cpl | dll | docm | exe | hta | img | iso | jar | js
        | jse | lnk | msi | msix | one | pif | pptm | ps1 | reg | scr | svg | url | vb[es] | vhdx?
        | wsf | xlam | xll | xlsm | [sx]?html? ) [\s.]*+ \Z | \u202e""",
    re.IGNORECASE | re.VERBOSE,
)
# Mail programs give such names to the pieces of a body.
_PART_OF_BODY = re.compile(r"att\d+\.html?", re.IGNORECASE)


def own_warnings(mail: Provenance) -> Iterator[WarningCode]:
    message = mail.message
    if mail.authentication == Authentication.FORGED:
        yield "forged-sender"
    if is_disguised(message.sender_name) or is_disguised(message.subject):
        yield "disguised-letters"
    if b"reply-to" in mail.head and _diverts_replies(mail):
        yield "diverted-reply"
    if any(_deceives(mail, link, host) for link, host in mail.misnamed_links):
        yield "deceptive-link"
    names = (attachment.name[-200:] for attachment in message.attachments)
    if any(_RUNS_CODE.search(name) and not _PART_OF_BODY.fullmatch(name) for name in names):
        yield "risky-attachment"


def _diverts_replies(mail: Provenance) -> bool:
    found = ADDRESS.search(mail.head.first(b"reply-to")[:500].decode(errors="replace"))
    if not found or not is_free_mail(site(found[1])):
        return False
    if free_mailbox(found[0]) == free_mailbox(mail.address):
        return False
    # A small business mails through a service, which must offer a way to unsubscribe.
    is_newsletter = b"list-unsubscribe" in mail.head
    is_recipient = found[0].encode() in mail.head.first(b"to") + mail.head.first(b"cc")
    return not (is_newsletter or is_recipient or mail.is_passed_on)


def _deceives(mail: Provenance, link: Link, host: str) -> bool:
    """A link that shows one address and leads to another, and is no click tracking."""
    text = mail.text_of(link)
    if not _ONLY_AN_ADDRESS.fullmatch(text) or is_file_name(text):
        return False
    shown = site(domains_in(text)[0])
    is_numeric = host[-1:].isdigit() or host.startswith("[")
    if is_numeric or _NAME_BEFORE_HOST.match(link.url):
        return True
    if shown == mail.site and mail.authentication == Authentication.VERIFIED:
        return False  # a site may send its readers where it likes
    if Imitations([shown]).include(host, site(host)):
        return True
    rest = _AFTER_HOST.sub(r"\1", link.url[:500]).lower()
    is_tracked = (
        b"list-unsubscribe" in mail.head
        or shown in rest
        or _TRACKING_CODE.search(rest)
        or _TRACKING_HOST.match(host)
    )
    return not is_tracked and shown.partition(".")[0] != site(host).partition(".")[0]
