"""What the library knows of a message's sender."""

import numpy as np

from nbcore.features.authentication import Authentication
from nbcore.results import Change, SenderCheck, SenderHistory
from nbcore.scoring.contacts import Contacts
from nbcore.scoring.senders import Senders
from nbcore.state.library_state import LibraryState
from nbcore.store.database import Ids

_CHECKS: dict[int, SenderCheck] = {
    Authentication.VERIFIED: "verified",
    Authentication.UNVERIFIED: "unverified",
    Authentication.FORGED: "forged",
    Authentication.UNCHECKED: "unchecked",
}


def sender_history(state: LibraryState, senders: Senders, id: int) -> SenderHistory:
    sender = senders.distinct[senders.places[id]]
    found: dict[str, Ids] = state.cached("mail by address", Change.MESSAGES, dict)
    if sender.address not in found:
        same = [at for at, each in enumerate(senders.distinct) if each.address == sender.address]
        found[sender.address] = np.flatnonzero(
            np.isin(senders.places, same if sender.address else [])
        )
    ids, contacts = found[sender.address], Contacts(state)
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
