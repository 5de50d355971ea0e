"""The headers of mailing lists and of bulk mail."""

import re

_BRACKETED = re.compile(r"<([^<>]*+)>")


def list_id(header: str) -> str:
    """From a List-Id (RFC 2919), whose description may change while the list stays the same."""
    bracketed = _BRACKETED.findall(header)
    return "".join((bracketed[-1] if bracketed else header).lower().split())
