"""Facts that compare a message's parts with each other, and so carry over to new senders.

Each question has an answer for every message, so absence is a feature too.
"""

import re
from collections.abc import Iterator

from nbcore.features.disguises import is_disguised
from nbcore.features.excerpt import Excerpt
from nbcore.features.folding import fold
from nbcore.features.provenance import Provenance
from nbcore.features.sites import is_free_mail, site, site_in

Fact = tuple[str, str]  # a field's name, and what is true of it

_COMPARED = {
    b"return-path": "bounce address",
    b"reply-to": "reply address",
    b"message-id": "message-id site",
    b"list-unsubscribe": "unsubscribe link",
}
_SIGNER = re.compile(rb"(?:^|;)\s*+d\s*+=\s*+([\w.-]++)")
_HOP = re.compile(rb"\s*+from\s++(\S++)(.{0,300}?)\sby\s++([\w.-]++)", re.DOTALL)
_PUBLIC_ADDRESS = re.compile(
    rb"[\[(](?:(?!1(?:0|27|92\.168|72\.(?:1[6-9]|2\d|3[01]))\.)\d++\.\d|(?:ipv6:)?[23]\w{3}:)"
)
_LOOKED_UP_NAME = re.compile(rb"\((?:\w++@)?([a-z0-9-]++\.[\w.-]++)\s++\[")
_NAME_WORD = re.compile(rb"[a-z0-9]{3,}")
_LOWER_CASE = bytes(range(256)).lower()
_MUCH_HIDDEN = 2000


def facts(mail: Provenance) -> Iterator[Fact]:
    """Where no server checks senders, From is whatever the sender likes, and proves nothing."""
    if mail.is_checked:
        yield from _route(mail)
        yield from _sender(mail)
        yield from _content(mail)


def _route(mail: Provenance) -> Iterator[Fact]:
    head = mail.head
    signers = [_SIGNER.search(value) for value in head.all(b"dkim-signature")[:5]]
    sites = [site(found[1].decode()) for found in signers if found]
    yield "signature", _relation(mail.site if mail.site in sites else "".join(sites[-1:]), mail)
    yield "signatures", str(min(len(sites), 3))
    yield "sender", mail.authentication.name.lower()
    for name, field in _COMPARED.items():
        yield field, _relation(site_in(head.first(name)), mail)
    yield "one-click unsubscribe", "offered" if b"list-unsubscribe-post" in head else "absent"
    yield "last hop", _relation(_last_hop(mail), mail)
    yield "recipient", "has an address" if b"@" in head.first(b"to") else "has no address"


def _relation(other: str, mail: Provenance) -> str:
    if not other:
        return "absent"
    if other == mail.site:
        return "at the sender's site"
    return "at a free mail provider" if is_free_mail(other) else "at another site"


def _last_hop(mail: Provenance) -> str:
    """The site of the server that handed the message to the user's provider."""
    for value in mail.head.all(b"received")[:8]:
        hop = _HOP.match(value)
        if hop and _PUBLIC_ADDRESS.search(hop[2]):
            looked_up = _LOOKED_UP_NAME.search(hop[2])
            name = (looked_up or hop)[1].decode(errors="replace")
            if site(name) != site(hop[3].decode()):
                is_named = "." in name and name[-2:-1].isalpha() and b"(unknown" not in hop[2]
                return site(name) if is_named else ""
    return ""


def _sender(mail: Provenance) -> Iterator[Fact]:
    message = mail.message
    name, _, ending = mail.site.partition(".")
    yield "sender site", "a free mail provider" if is_free_mail(mail.site) else "its own"
    yield "sender site", f"ends in .{ending}"
    yield "sender site", "used as it is" if mail.domain == mail.site else "used with a subdomain"
    yield "sender site", f"{_about(len(name))} letters"
    bare = name.replace("-", "").encode()
    words = _NAME_WORD.findall(fold(message.sender_name[:200]))
    if not message.sender_name:
        yield "display name", "absent"
    elif any(word in bare for word in words) or bare in b"".join(words):
        yield "display name", "shares a word with its site"
    else:
        yield "display name", "shares no word with its site"
    text = Excerpt.of(message.text).text.encode()
    is_named = bare in text.translate(_LOWER_CASE, b" -'")
    yield "text", "names the sender's site" if is_named else "does not name the sender's site"
    for field, shown in (("display name", message.sender_name), ("subject line", message.subject)):
        yield field, "disguised letters" if is_disguised(shown) else "plain letters"


def _content(mail: Provenance) -> Iterator[Fact]:
    message = mail.message
    if at_home := {site(host) == mail.site for _, host in mail.links}:
        share = "some" if len(at_home) == 2 else "all" if True in at_home else "none"
        yield "links", f"{share} to the sender's site"
        is_plain = any(link.url[:5].lower() == "http:" for link, _ in mail.links)
        yield "links", "some unencrypted" if is_plain else "all encrypted"
    yield "number of links", _about(len({link.url for link, _ in mail.links}))
    yield "number of images", _about(len(message.images))
    yield "text", f"{_about(len(message.text))} characters"
    if message.hidden > max(_MUCH_HIDDEN, len(message.text)):
        yield "text", "mostly hidden"


def _about(count: int) -> str:
    """A count on a log scale."""
    if count < 2:
        return str(count)
    least = 1 << count.bit_length() - 1
    return f"{least} to {2 * least - 1}"
