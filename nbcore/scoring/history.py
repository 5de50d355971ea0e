"""What the library knows of a message's sender."""

from nbcore.features.authentication import Authentication
from nbcore.results import SenderCheck, SenderHistory
from nbcore.scoring.contacts import Contacts
from nbcore.scoring.senders import Senders
from nbcore.state.library_state import LibraryState

_CHECKS: dict[int, SenderCheck] = {
    Authentication.VERIFIED: "verified",
    Authentication.UNVERIFIED: "unverified",
    Authentication.FORGED: "forged",
    Authentication.UNCHECKED: "unchecked",
}


def sender_history(
    state: LibraryState, senders: Senders, contacts: Contacts, id: int
) -> SenderHistory:
    sender, ids = senders.distinct[senders.places[id]], senders.with_address_of(id)
    signs = state.labels.sign[ids[state.labels.present[ids] & (ids != id)]]
    return SenderHistory(
        _CHECKS[sender.authentication],
        sender.site,
        others=len(signs),
        spam=int((signs > 0).sum()),
        ham=int((signs < 0).sum()),
        is_written_to=contacts.is_correspondent(sender.address),
        is_own=contacts.is_own(sender.address),
    )
