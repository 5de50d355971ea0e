"""Where a message comes from and where it leads, worked out once for all that need it."""

import re

from nbcore.features.authentication import authenticate
from nbcore.features.headers import Head
from nbcore.features.sites import ascii_address, domains_in, host_of, is_free_mail, site
from nbcore.mail import Link, Message

_ON_BEHALF = re.compile(r"\b(?:via|through|on behalf of)\b", re.IGNORECASE)
_MOST_LINKS = 200
_OF_DISCUSSION_LISTS = (b"x-beenthere", b"list-post", b"mailing-list")
_FOOTER_CHARACTERS = 1000
_PICTURES_OF_BULK = 2  # a letter may have a logo


# Ham of one kind says little about what wanted mail of another looks like. Each of these three
# is another kind again when it has come through a server that checks senders.
CONVERSATION = 0  # a reply, or a post to a discussion list
BULK = 1  # a newsletter, an offer or a designed notice
LETTER = 2  # anything else
KINDS = 6


class Provenance:
    def __init__(self, message: Message) -> None:
        self.message = message
        self.head = head = Head(message.head)
        address = message.sender_address
        self.address = ascii_address(address) if "@" in address else ""
        self.mailbox, _, self.domain = self.address.rpartition("@")
        self.site = site(self.domain)
        self.authentication, self.checks = authenticate(head, self.site)
        hosts = ((link, host_of(link.url)) for link in message.links[:_MOST_LINKS])
        self.links: list[tuple[Link, str]] = [(link, host) for link, host in hosts if host]
        self.misnamed_links = [pair for pair in self.links if self._is_misnamed(*pair)]
        self.is_post = any(name in head for name in _OF_DISCUSSION_LISTS)
        self.is_checked = b"authentication-results" in head
        self.kind = self._kind() + self.is_checked * KINDS // 2

    @property
    def source(self) -> str | bytes:
        """The list, the organisation or the person that the message comes from."""
        if self.is_post:
            return next(filter(None, map(self.head.first, _OF_DISCUSSION_LISTS)), b"")[:100]
        return self.address if is_free_mail(self.site) else self.site

    @property
    def is_passed_on(self) -> bool:
        """Lists and sharing services send under their own address, and name the author."""
        return self.is_post or bool(_ON_BEHALF.search(self.message.sender_name[:300]))

    def text_of(self, link: Link) -> str:
        return self.message.text[link.start : min(link.end, link.start + 200)]

    def _is_misnamed(self, link: Link, host: str) -> bool:
        """Whether its text names another site than it leads to."""
        text = self.text_of(link)
        if "." not in text or text == link.url:
            return False
        shown = domains_in(text)
        return bool(shown) and site(host) not in map(site, shown)

    def _kind(self) -> int:
        head, message = self.head, self.message
        if self.is_post or b"in-reply-to" in head or b"references" in head:
            return CONVERSATION
        is_bulk = (
            b"list-unsubscribe" in head
            or len(message.images) >= _PICTURES_OF_BULK
            or "unsubscribe" in message.text[-_FOOTER_CHARACTERS:].lower()
        )
        return BULK if is_bulk else LETTER
