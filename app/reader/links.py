"""Opens a link from a message, but only after showing where it goes."""

import textwrap

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from ..widgets.dialogs import ask, tell
from ..wording import tr

ENCODED = QUrl.ComponentFormattingOption.FullyEncoded  # look-alike letters show as xn-- names


def offer_link(parent: QWidget, url: str) -> None:
    address = QUrl(url)
    whole = bytes(address.toEncoded().data()).decode("ascii") or url
    shown = textwrap.fill(whole, 56, max_lines=10, placeholder="…", break_on_hyphens=False)
    if not address.isValid() or address.scheme() not in ("http", "https", "mailto"):
        tell(parent, tr("Hamlight opens only web and mail links"), shown)
        return
    if address.scheme() == "mailto":
        question = tr("Write to this address?")
    else:
        question = tr("Open this link to {host}?").format(host=address.host(ENCODED))
    warning = tr("Following a link in spam can tell its sender that you read it.")
    ask(
        parent,
        question,
        f"{shown}\n\n{warning}",
        tr("Open Link"),
        lambda: QDesktopServices.openUrl(address),
    )
