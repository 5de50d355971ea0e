"""Whom the user knows, from ham and from Sent, and which senders only pose as one of them."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from nbcore.features.authentication import Authentication
from nbcore.features.disguises import Imitations
from nbcore.features.sender import Sender
from nbcore.features.sites import ascii_address, is_free_mail, site
from nbcore.results import Change, WarningCode
from nbcore.state.library_state import LibraryState
from nbcore.store import rules, senders

# Known to everyone, so that their look-alikes are warned of before any mail is labelled.
_MUCH_IMITATED = frozenset(
    [
        "adobe.com",
        "amazon.com",
        "americanexpress.com",
        "apple.com",
        "bankofamerica.com",
        "binance.com",
        "chase.com",
        "coinbase.com",
        "docusign.com",
        "dropbox.com",
        "ebay.com",
        "facebook.com",
        "fedex.com",
        "google.com",
        "instagram.com",
        "linkedin.com",
        "mastercard.com",
        "microsoft.com",
        "netflix.com",
        "paypal.com",
        "spotify.com",
        "usps.com",
        "walmart.com",
        "wellsfargo.com",
        "whatsapp.com",
    ]
)
# A name made of these alone is nobody's in particular.
_ROLE = re.compile(
    r"(?:(?:accounts?|admin|alerts?|billing|care|customer|daemon|delivery|desk|do|help|hr|human|info"
    r"|it|mail|mailer|news|newsletter|no|noreply|not|notifications?|office|postmaster|reply"
    r"|resources|sales|security|services?|subsystem|support|system|team|the)\b ?)++"
)
_SITES_OF_A_COMMON_NAME = 3
_HABIT = 3  # messages
_SENT = Change.MESSAGES | Change.SOURCES


class SentMail(NamedTuple):
    addresses: set[str]  # that it went to
    sites: frozenset[str]  # of those, and the user's own
    sites_by_name: dict[str, set[str]]


class Contacts:
    def __init__(self, state: LibraryState) -> None:
        self._state = state
        self._db = state.db

    def is_correspondent(self, address: str) -> bool:
        return address in self._sent.addresses

    def is_own(self, address: str) -> bool:
        return address in self._own

    @property
    def own_message_ids(self) -> set[int]:
        return self._state.cached("own ids", _SENT, lambda: rules.sent_message_ids(self._db))

    @property
    def basis(self) -> object:
        """All that is known of the user's own mail."""
        return self._sent, self._own, self.own_message_ids

    def impersonations(self, sender: Sender) -> list[WarningCode]:
        """The warnings that depend on the library."""
        if not sender.address:
            return []
        if senders.has_ham(self._db, sender.address):
            return ["forged-sender"] if self._breaks_habit(sender) else []
        if self.is_correspondent(sender.address) or self.is_own(sender.address):
            return []
        found: list[WarningCode] = ["known-name"] if self._borrows_name(sender) else []
        return [*found, "look-alike-domain"] if self._imitates(sender.address) else found

    def suspects(self, every: Sequence[Sender]) -> list[int]:
        """Which of many senders `impersonations` could find anything in. They are few."""
        names = senders.of_ham(self._db, "name") | self._sent.sites_by_name.keys()
        addresses, imitates = senders.of_ham(self._db, "address"), self._imitates
        unverified = Authentication.UNVERIFIED.value
        return [
            place
            for place, (address, name, _, authentication, *_) in enumerate(every)
            if (
                authentication == unverified
                if address in addresses
                else name in names or "@" in name or imitates(address)
            )
        ]

    def _breaks_habit(self, sender: Sender) -> bool:
        """Not every site asks servers to refuse its forgeries, but its real mail is verified."""
        if sender.authentication != Authentication.UNVERIFIED or sender.is_passed_on:
            return False
        verified, unverified = (
            senders.count_ham(self._db, sender.address, each.value, _HABIT)
            for each in (Authentication.VERIFIED, Authentication.UNVERIFIED)
        )
        return verified == _HABIT and not unverified

    def _borrows_name(self, sender: Sender) -> bool:
        if not sender.name or sender.is_passed_on or _ROLE.fullmatch(sender.name):
            return False
        if "@" in sender.name:
            return self._borrows_address(sender.name, sender)
        ham = senders.ham_sites_named(self._db, sender.name)
        sites = ham.keys() | self._sent.sites_by_name.get(sender.name, set())
        if not 0 < len(sites) < _SITES_OF_A_COMMON_NAME:
            return False
        names = {each.partition(".")[0] for each in sites}
        # Many people share a first name.
        if " " not in sender.name and sender.name not in names and sum(ham.values()) < _HABIT:
            return False
        if is_free_mail(sender.site):
            return True
        # A firm has many addresses, and a service writes in the names of its users.
        return sender.site not in self._known_sites and sender.site.partition(".")[0] not in names

    def _borrows_address(self, shown: str, sender: Sender) -> bool:
        shown_site = site(shown.rpartition("@")[2])
        if is_free_mail(shown_site):
            return senders.has_ham(self._db, shown) or self.is_correspondent(shown)
        return shown_site in self._known_sites and sender.site not in self._known_sites

    @property
    def _imitates(self) -> Callable[[str], bool]:
        return _imitation_test(self._known_sites)

    @property
    def _known_sites(self) -> frozenset[str]:
        def load() -> frozenset[str]:
            return _MUCH_IMITATED | self._sent.sites | senders.of_ham(self._db, "site")

        return self._state.cached("known sites", _SENT | Change.LABELS, load)

    @property
    def _own(self) -> set[str]:
        def load() -> set[str]:
            return set(map(ascii_address, rules.own_addresses(self._db)))

        return self._state.cached("own", _SENT | Change.VERDICTS, load)

    @property
    def _sent(self) -> SentMail:
        return self._state.cached("sent", _SENT, self._read_sent)

    def _read_sent(self) -> SentMail:
        addresses: set[str] = set()
        by_name: dict[str, set[str]] = {}
        for address, name in rules.recipients(self._db):
            addresses.add(ascii_address(address))
            by_name.setdefault(name, set()).add(site(address.rpartition("@")[2]))
        own_sites = {site(address.rpartition("@")[2]) for address in self._own}
        sites = frozenset(own_sites.union(*by_name.values()))
        by_name.pop("", None)
        return SentMail(addresses - self._own, sites, by_name)


@lru_cache(maxsize=1)
def _imitation_test(real: frozenset[str]) -> Callable[[str], bool]:
    """Most labels add no site, so the answers outlast them."""
    imitations = Imitations(real)

    @cache
    def imitates(address: str) -> bool:
        domain = address.rpartition("@")[2]
        return imitations.include(domain, site(domain))

    return imitates
