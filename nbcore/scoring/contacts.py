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
_SENT_OR_LABELS, _SENT_OR_SETTINGS = _SENT | Change.LABELS, _SENT | Change.VERDICTS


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
        borrows = self._borrows_name(sender.name, sender.site, sender.is_passed_on)
        found: list[WarningCode] = ["known-name"] if borrows else []
        imitates = self._imitates(sender.address.rpartition("@")[2])
        return [*found, "look-alike-domain"] if imitates else found

    def suspects(self, every: Sequence[Sender]) -> list[int]:
        """Which of many senders `impersonations` could find anything in. They are few."""
        names = senders.with_ham(self._db, "name", {each.name for each in every})
        names |= self._sent.sites_by_name.keys()
        unverified = Authentication.UNVERIFIED.value
        doubted = (each.address for each in every if each.authentication == unverified)
        addresses = senders.with_ham(self._db, "address", doubted)
        borrows, imitates = cache(self._borrows_name), self._imitates
        return [
            place
            for place, (address, name, sent_from, _, _, is_passed_on, _, _, _) in enumerate(every)
            if address in addresses
            or ((name in names or "@" in name) and borrows(name, sent_from, is_passed_on))
            or imitates(address.rpartition("@")[2])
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

    def _borrows_name(self, name: str, sent_from: str, is_passed_on: bool) -> bool:
        if not name or is_passed_on or _ROLE.fullmatch(name):
            return False
        if "@" in name:
            return self._borrows_address(name, sent_from)
        ham = senders.ham_sites_named(self._db, name)
        sites = ham.keys() | self._sent.sites_by_name.get(name, set())
        if not 0 < len(sites) < _SITES_OF_A_COMMON_NAME:
            return False
        names = {each.partition(".")[0] for each in sites}
        # Many people share a first name.
        if " " not in name and name not in names and sum(ham.values()) < _HABIT:
            return False
        if is_free_mail(sent_from):
            return True
        # A firm has many addresses, and a service writes in the names of its users.
        return sent_from not in self._known_sites and sent_from.partition(".")[0] not in names

    def _borrows_address(self, shown: str, sent_from: str) -> bool:
        shown_site = site(shown.rpartition("@")[2])
        if is_free_mail(shown_site):
            return senders.has_ham(self._db, shown) or self.is_correspondent(shown)
        return shown_site in self._known_sites and sent_from not in self._known_sites

    @property
    def _imitates(self) -> Callable[[str], bool]:
        return _imitation_test(self._known_sites)

    @property
    def _known_sites(self) -> frozenset[str]:
        def load() -> frozenset[str]:
            return _MUCH_IMITATED | self._sent.sites | senders.ham_sites(self._db)

        return self._state.cached("known sites", _SENT_OR_LABELS, load)

    @property
    def _own(self) -> set[str]:
        def load() -> set[str]:
            return set(map(ascii_address, rules.own_addresses(self._db)))

        return self._state.cached("own", _SENT_OR_SETTINGS, load)

    @property
    def _sent(self) -> SentMail:
        def load() -> SentMail:
            return _sent_mail(tuple(rules.recipients(self._db)), frozenset(self._own))

        return self._state.cached("sent", _SENT, load)


@lru_cache(maxsize=1)
def _sent_mail(recipients: tuple[tuple[str, str], ...], own: frozenset[str]) -> SentMail:
    """Most mail that arrives changes neither, so the result outlasts it."""
    addresses: set[str] = set()
    by_name: dict[str, set[str]] = {}
    for address, name in recipients:
        addresses.add(ascii_address(address))
        by_name.setdefault(name, set()).add(site(address.rpartition("@")[2]))
    own_sites = {site(address.rpartition("@")[2]) for address in own}
    sites = frozenset(own_sites.union(*by_name.values()))
    by_name.pop("", None)
    return SentMail(addresses - own, sites, by_name)


@lru_cache(maxsize=1)
def _imitation_test(real: frozenset[str]) -> Callable[[str], bool]:
    """Of a domain. Most labels add no site, so the answers outlast them."""
    imitations = Imitations(real)
    return cache(lambda domain: imitations.include(domain, site(domain)))
