"""Names the host that a link leads to, where that is news."""

import re

from PySide6.QtCore import QUrl

from nbcore.features.sites import site
from .items import Run
from .links import ENCODED

_NAMED = re.compile(r"(?<![\w.-])(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}(?![\w@-])")
_ADDRESS_ALONE = re.compile(r"\S+|.*(?://|www\.).*", re.DOTALL)


class Hosts:
    """Ask about links in reading order. The sender's own site is no news, nor is a repeat."""

    def __init__(self, sender_address: str) -> None:
        self._own = site(sender_address.rpartition("@")[2])
        self._named: set[tuple[str, bool]] = set()

    def after(self, url: str, text: str = "", is_button: bool = False) -> list[Run]:
        address = QUrl(url)
        if address.scheme() in ("mailto", "tel", "sms") or url.startswith("#"):
            return []
        host = address.host(ENCODED) or "".join(url.split("/")[2:3])[:80] or address.scheme()
        if not host or (text in (url, url.partition("://")[2]) and _is_plain(address, url, host)):
            return []
        there = site(host)
        claimed = _NAMED.findall(text[:200]) if _ADDRESS_ALONE.fullmatch(text[:200]) else []
        is_misnamed = bool(claimed) and there not in map(site, claimed)
        if not is_misnamed and (there == self._own or (there, is_button) in self._named):
            return []
        self._named |= {(there, is_button), (there, False)}
        return [Run(f" ↗\u00a0{host}", url=url, role="misnamed" if is_misnamed else "host")]


def _is_plain(address: QUrl, url: str, host: str) -> bool:
    """Whether the address, as it is written, shows its host first and in its true letters."""
    return not address.userInfo() and url.lower().partition("://")[2].startswith(host.lower())
