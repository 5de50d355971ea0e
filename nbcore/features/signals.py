"""Facts about a message that are not among its words: links, sender, attachments, build."""

import re
from collections.abc import Iterator
from string import ascii_letters, digits

from nbcore.features.sites import registered_form
from nbcore.features.sites import site as site
from nbcore.mail import Message

# Enough to characterise a message; more would let a sender drown its other signals.
_MOST_OF_A_KIND = 12

_HOST = re.compile(r"\s*[a-z][a-z0-9+.-]{1,15}:[/\\]{2}(?:[^/\\?#]*@)?([^/\\?#:\s]+)", re.I)
_NAMED_DOMAIN = re.compile(r"(?<![\w.-])(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}(?![\w@-])")
_AUTHENTICATION = re.compile(r"(?:^|;)\s*(spf|dkim|dmarc)\s*=\s*([a-z]+)")
_COMMENT = re.compile(r'\((?:[^()]|\([^()]*+\))*+\)|"[^"]*+"')
_SHAPES = bytes.maketrans((digits + ascii_letters).encode(), b"0" * 10 + b"a" * 26 + b"x" * 26)
_REST_OF_RUN = re.compile(rb"a(?<=aaa)a*|x(?<=xxx)x*")
_FILE_ENDING = re.compile("csv|docx?|gif|html?|ics|jpe?g|js|mp[34]|pdf|php|png|pptx?|txt|xlsx?")


def authentication(message: Message) -> dict[str, str]:
    """The receiving server's SPF, DKIM and DMARC results, from its topmost header alone."""
    head = b"\n" + message.head.lower()
    position = head.find(b"\nauthentication-results:")
    if position < 0:
        return {}
    results: dict[str, str] = {}
    header = _COMMENT.sub("", message.header("authentication-results").lower())
    for method, result in _AUTHENTICATION.findall(header):
        # One good signature among several is enough, but nothing makes up for another failure.
        if method not in results or result == ("pass" if method == "dkim" else "fail"):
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
    if message.links or message.images:
        yield from _links(message)
    yield from _sender(message)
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


def _sender(message: Message) -> Iterator[tuple[str, str]]:
    mailbox, _, domain = message.sender_address.rpartition("@")
    if domain.isascii():
        yield "from", message.sender
    else:
        yield "from", f"{message.sender_name} <{mailbox}@{registered_form(domain)}>"
    for named in _domains_in(message.sender_name):
        if site(named) != site(domain[-100:]) and named.lower() != mailbox:
            yield "sender name", "names another domain than its address"
            break


def _links(message: Message) -> Iterator[tuple[str, str]]:
    hosts: dict[str, None] = {}
    misleading = False
    for link in message.links[:200]:
        if found := _HOST.match(link.url):
            host = registered_form(found[1])
            hosts[host] = None
            if not misleading:
                shown = _domains_in(message.text[link.start : min(link.end, link.start + 200)])
                misleading = bool(shown) and site(host) not in map(site, shown)
    for host in list(hosts)[:_MOST_OF_A_KIND]:
        yield "link", host
    if misleading:
        yield "link text", "names another domain than the link"
    images = (_HOST.match(address) for address in message.images[:50])
    for host in list(dict.fromkeys(found[1] for found in images if found))[:_MOST_OF_A_KIND]:
        yield "image", registered_form(host)


def _domains_in(text: str) -> list[str]:
    if "." not in text:
        return []
    # "J.Smith" is a name; a domain that a sender wants believed is written in lower case.
    endings = {name: name.rpartition(".")[2] for name in _NAMED_DOMAIN.findall(text[:200])}
    return [
        name
        for name, ending in endings.items()
        if not (ending.istitle() or _FILE_ENDING.fullmatch(ending.lower()))
    ]


def _shape(text: str) -> str:
    """The pattern of digits, letters and marks, which tells the program that wrote it."""
    return _REST_OF_RUN.sub(b"", text[:80].encode().translate(_SHAPES)).decode()
