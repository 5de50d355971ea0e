"""Which mail may be labelled, and which of two labels wins. Every label passes through here."""

from typing import NamedTuple

from nbcore.results import ImportLabel
from nbcore.sources import RawMessage
from nbcore.state.labels import SIGNS, LabelState, Rank
from nbcore.store.messages import MessageFlag

_OUTGOING, _OWN_VERDICT = MessageFlag.OUTGOING.value, MessageFlag.OWN_VERDICT.value


class Claim(NamedTuple):
    """A label that something implies. With a sign of 0, it implies that there is none."""

    sign: int = 0
    origin: int = Rank.NONE


NO_CLAIM = Claim()
IN_JUNK = Claim(SIGNS["spam"], Rank.FOLDER)
STARRED = Claim(SIGNS["ham"], Rank.FLAG)
RESCUED = Claim(SIGNS["ham"], Rank.CLICK)


def claim_of(message: RawMessage, label: ImportLabel, junk_counts: bool) -> Claim:
    """What its flags, its folder and the user's choice for that folder imply."""
    if label == "none":
        return NO_CLAIM
    if label != "auto":
        return Claim(SIGNS[label], Rank.FOLDER)
    if message.flag:
        return Claim(SIGNS[message.flag], Rank.FLAG)
    return IN_JUNK if message.role == "junk" and junk_counts else NO_CLAIM


def allowed(claim: Claim, flags: int) -> Claim:
    """Only a click in Hamlight labels the user's own mail, and no junk mark echoes a verdict."""
    is_barred = flags & _OUTGOING or (claim.sign > 0 and flags & _OWN_VERDICT)
    return NO_CLAIM if is_barred else claim


def resolve(current: LabelState, claim: Claim, is_later: bool) -> LabelState:
    """The higher origin wins. Between equals the later does or, in unknown order, neither."""
    if claim.origin < current.origin or (claim.sign, claim.origin) == current[:2]:
        return current
    wins = claim.origin > current.origin or is_later
    return current.labelled(claim.sign if wins else 0, claim.origin)
