"""Sorts mail into groups: a mailing list, else a sender, or a campaign of many such senders."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.mail.lists import list_id
from nbcore.query import exactly
from nbcore.results import Change, Contents, SenderGroup
from nbcore.scoring.near_copies import ALIKE, COPY, Sketches, agree, originals
from nbcore.state.library_state import LibraryState
from nbcore.store import grouping
from nbcore.store.database import Ids

Mask = NDArray[np.bool_]

_SENDERS_OF_A_CAMPAIGN = 4
_LARGEST_NAMED = 3


class _Grouping(NamedTuple):
    """Each array is by id. A group goes by the id of its first message."""

    group: Ids
    is_campaign: Mask


class Groups:
    def __init__(self, state: LibraryState) -> None:
        self._state = state

    @property
    def keys(self) -> NDArray[np.void]:
        state = self._state
        return state.cached(
            "group keys", Change.MESSAGES, lambda: grouping.load(state.db, len(state.labels))
        )

    def together_with(self, id: int) -> Mask:
        group = self._grouping.group
        return np.asarray(group == (group[id] if self._state.labels.holds(id) else -1))

    def like(self, id: int) -> Mask:
        """The last is kept, since Teach asks several things about the mail like its question."""
        return self._state.cached("like", Change.MESSAGES, lambda: lru_cache(1)(self._like))(id)

    def describe(
        self, ids: Ids, signs: NDArray[np.int8], search: str, limit: int | None
    ) -> list[SenderGroup]:
        """The groups of these messages, the largest first."""
        keys, (group, is_campaign) = self.keys, self._grouping
        sizes = np.bincount(group[ids], minlength=len(group))
        held = np.flatnonzero(sizes)[::-1]
        chosen = held[np.argsort(-sizes[held], kind="stable")][:limit]
        place = np.full(len(group), -1)
        place[chosen] = np.arange(len(chosen))
        ids = ids[place[group[ids]] >= 0]
        places = place[group[ids]]
        last = np.zeros(len(chosen), np.int64)
        np.maximum.at(last, places, ids)
        pairs = np.sort(places.astype(np.uint64) << 40 | keys["address"][ids] >> 24)
        distinct = pairs[np.diff(pairs, prepend=~pairs[:1]) != 0] >> 40
        addresses = np.bincount(distinct.astype(np.int64), minlength=len(chosen))
        posters = self._state.cached("posters", Change.MESSAGES, self._posters)
        columns = zip(
            chosen.tolist(),
            last.tolist(),
            self._counts(ids, signs, places, len(chosen)),
            addresses.tolist(),
            (chosen * is_campaign[chosen]).tolist(),
            [address in posters for address in keys["address"][last].tolist()],
            strict=True,
        )
        names = grouping.names(self._state.db, {*chosen.tolist(), *last.tolist()})
        return [_described(names[each[0]], names[each[1]], search, *each[2:]) for each in columns]

    def contents(self, ids: Ids, signs: NDArray[np.int8]) -> Contents:
        (counts,) = self._counts(ids, signs, np.zeros_like(ids), 1)
        senders = int(np.count_nonzero(np.bincount(self._grouping.group[ids])))
        return Contents(*counts, senders, self.describe(ids, signs, "", _LARGEST_NAMED))

    def _like(self, id: int) -> Mask:
        if not self._state.labels.holds(id):
            return np.zeros(len(self.keys), bool)
        found = agree(self._sketches, self._sketches[id], ALIKE)
        if self._grouping.is_campaign[id]:
            found |= self.together_with(id)
        found[id] = True
        return found

    def _counts(
        self, ids: Ids, signs: NDArray[np.int8], places: Ids, size: int
    ) -> list[tuple[int, int, int, int, int, int]]:
        """The fields of a MailCounts for each place."""
        sign, label = signs[ids], self._state.labels.sign[ids]
        kinds = (ids > 0, sign > 0, sign < 0, sign == 0, label > 0, label < 0)
        return list(
            zip(
                *(np.bincount(places[each], minlength=size).tolist() for each in kinds), strict=True
            )
        )

    def _posters(self) -> set[int]:
        return set(self.keys["address"][self.keys["list"] != 0].tolist())

    @property
    def _sketches(self) -> Sketches:
        return self._state.cached("sketches", Change.MESSAGES, self.keys["sketch"].copy)

    @property
    def _grouping(self) -> _Grouping:
        return self._state.cached("groups", Change.MESSAGES, self._group)

    def _group(self) -> _Grouping:
        keys, sketches = self.keys, self._sketches
        group, is_campaign = np.zeros(len(keys), np.int64), np.zeros(len(keys), bool)
        ids = np.flatnonzero(self._state.labels.present)
        key = np.where(keys["list"], ~keys["list"], keys["address"])[ids]
        distinct, number = np.unique(key, return_inverse=True)
        firsts = np.full(len(distinct), len(keys))
        np.minimum.at(firsts, number, ids)
        group[ids] = firsts[number]
        # Only a sender with no other mail joins a campaign, so a bank stays apart from its forgers.
        varied = group[~agree(sketches, sketches.take(group, axis=0), COPY)]
        uniform = np.flatnonzero((group == np.arange(len(keys))) & ~self._state.labels.mask(varied))
        uniform = uniform[uniform > 0]
        if len(uniform):
            first = originals(sketches[uniform])
            joins = np.bincount(first)[first] >= _SENDERS_OF_A_CAMPAIGN
            merged = np.arange(len(keys))
            merged[uniform[joins]] = uniform[first[joins]]
            is_campaign[uniform[joins]] = True
            group = merged[group]
        return _Grouping(group, is_campaign[group])


def _described(
    first: grouping.Names,
    names: grouping.Names,
    search: str,
    counts: tuple[int, int, int, int, int, int],
    addresses: int,
    campaign: int,
    also_posts: bool,
) -> SenderGroup:
    kind: Literal["sender", "list", "campaign"]
    # A service that writes in the names of many people goes by its address.
    has_one_name = first.sender.lower() == names.sender.lower()
    sender = names.sender if has_one_name else names.address or names.sender
    in_list = "" if campaign else list_id(names.list_name)
    if campaign:
        kind, name, query = "campaign", names.subject, f"campaign:{campaign}"
    elif in_list:
        kind, name, query = "list", names.list_name, exactly("list-id", in_list)
    else:
        query = exactly("address", grouping.address_of(names.sender, names.address))
        kind, name, query = "sender", sender, query + " -has:list" * also_posts
    query = f"{query} {search}".rstrip()
    return SenderGroup(*counts, kind, name, addresses, sender, names.address, in_list, query)
