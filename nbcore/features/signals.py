"""Facts about a message that are not among its words: links, sender, attachments, build."""

import re
from collections.abc import Iterator

from nbcore.features.folding import fold
from nbcore.mail import Message

# Enough to characterise a message; more would let a sender drown its other signals.
_MOST_OF_A_KIND = 12

_HOST = re.compile(r"\s*[a-z][a-z0-9+.-]{1,15}:[/\\]{2}(?:[^/\\?#]*@)?([^/\\?#:\s]+)", re.I)
_NAMED_DOMAIN = re.compile(r"(?<![\w.-])(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}(?![\w@-])")
_AUTHENTICATION = re.compile(r"(?:^|;)\s*(spf|dkim|dmarc)\s*=\s*([a-z]+)")
_COMMENT = re.compile(r'\([^()]*\)|"[^"]*"')
_SHAPES = bytes.maketrans(b"0123456789abcdefghijklmnopqrstuvwxyz", b"0" * 10 + b"a" * 26)
_CAPITALS = bytes.maketrans(bytes(range(65, 91)), b"x" * 26)
_RUN = re.compile(rb"a{2,}|x{2,}")


def site(host: str) -> str:
    """The part of a host name that its owner registered, as near as its shape tells."""
    labels = host.lower().rstrip(".").split(".")
    under_country = len(labels) > 2 and len(labels[-1]) == 2 and len(labels[-2]) <= 3
    return ".".join(labels[-3 if under_country else -2 :])


def authentication(message: Message) -> dict[str, str]:
    """The receiving server's SPF, DKIM and DMARC results, from its topmost header alone."""
    head = b"\n" + message.head.lower()
    position = head.find(b"\nauthentication-results:")
    if position < 0:
        return {}
    results: dict[str, str] = {}
    header = _COMMENT.sub("", message.header("authentication-results").lower())
    for method, result in _AUTHENTICATION.findall(header):
        if results.get(method) != "pass":  # one good signature among several is enough
            results[method] = result
    # Servers add their headers on top. Beneath From, the sender wrote it, and may only confess.
    if 0 <= head.find(b"\nfrom:") < position:
        return {method: result for method, result in results.items() if result != "pass"}
    return results


def failed_authentication(message: Message) -> bool:
    """Whether the receiving server doubted that the sender is who it claims to be."""
    results = authentication(message)
    return results.get("dmarc") != "pass" and not {"fail", "softfail"}.isdisjoint(results.values())


def signals(message: Message) -> Iterator[tuple[str, str]]:
    """Each signal's field name and its text."""
    yield from _links(message)
    yield "from", message.sender
    own_site = site(message.sender_address.rpartition("@")[2])
    if any(site(named) != own_site for named in _domains_in(message.sender_name)):
        yield "sender name", "names another domain than its address"
    for method, result in authentication(message).items():
        yield "authentication-results", f"{method} {result}"
    for attachment in message.attachments[:_MOST_OF_A_KIND]:
        yield "attachment", f"{attachment.name[-100:]} {attachment.content_type}"
    has_image = message.images or any(part.startswith("image/") for part in message.parts)
    if has_image and len(message.text[:1000].split()) < 10:
        yield "layout", "image only"
    if message.markup:
        yield "markup", message.markup
    yield "message-id shape", _shape(message.message_id)
    yield "date shape", _shape(message.header("date"))


def _links(message: Message) -> Iterator[tuple[str, str]]:
    hosts: dict[str, None] = {}
    misleading = False
    for link in message.links[:200]:
        if found := _HOST.match(link.url):
            hosts[found[1].lower()] = None
            shown = _domains_in(message.text[link.start : min(link.end, link.start + 200)])
            misleading |= bool(shown) and site(found[1]) not in map(site, shown)
    for host in list(hosts)[:_MOST_OF_A_KIND]:
        yield "link", host[-100:]
    if misleading:
        yield "link text", "names another domain than the link"
    images = (_HOST.match(address) for address in message.images[:50])
    for host in list(dict.fromkeys(found[1] for found in images if found))[:_MOST_OF_A_KIND]:
        yield "image", host[-100:]


def _domains_in(text: str) -> list[str]:
    if "." not in text:
        return []
    # "J.Smith" is a name; a domain that a sender wants believed is written in lower case.
    named = _NAMED_DOMAIN.findall(text[:200])
    return [fold(name).decode() for name in named if not name.rpartition(".")[2].istitle()]


def _shape(text: str) -> str:
    """The pattern of digits, letters and marks, which tells the program that wrote it."""
    shape = text[:80].encode().translate(_SHAPES).translate(_CAPITALS)
    return _RUN.sub(lambda run: run[0][:2], shape).decode()
