"""The headers of mailing lists and of bulk mail."""

import re

_BRACKETED = re.compile(r"<([^<>]*+)>")


def list_id(header: str) -> str:
    """From a List-Id (RFC 2919), whose description may change while the list stays the same."""
    bracketed = _BRACKETED.findall(header)
    return "".join((bracketed[-1] if bracketed else header).lower().split())


def unsubscribe_address(header: str) -> str | None:
    """From a List-Unsubscribe (RFC 2369): a web page, or else an address to write to."""
    offered = ["".join(each.split()) for each in _BRACKETED.findall(header)]
    schemes = ("https://", "http://", "mailto:")
    usable = (url for scheme in schemes for url in offered if url.lower().startswith(scheme))
    return next(usable, None)
