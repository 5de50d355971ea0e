"""Compares everything that can be worked out from the messages and labels with what is stored."""

from collections.abc import Iterator

import numpy as np

from nbcore.errors import DamagedLibraryError
from nbcore.features.vectors import FEATURES_VERSION
from nbcore.features.words import WordCounts
from nbcore.learning.learner import Learner
from nbcore.learning.memory import Memory
from nbcore.models.naive_bayes import Vocabulary
from nbcore.models.table import Contribution, FeatureTable
from nbcore.parsing.digest import Work
from nbcore.results import Progress
from nbcore.store import messages, search, settings, words
from nbcore.store.packing import unpack


def problems(memory: Memory, progress: Progress) -> list[str]:
    """Runs inside a transaction."""
    db = memory.db
    found = db.structural_problems()
    if found:
        return found
    stored = messages.sorted_ids(db, "date")
    readable = set()
    for done, (id, packed) in enumerate(messages.packed_bodies(db, np.sort(stored).tolist())):
        try:
            unpack(packed)
            readable.add(id)
        except DamagedLibraryError:
            pass
        if done % 1000 == 0:
            progress(done, len(stored))
    if len(readable) < len(stored):
        return [f"Message {id} cannot be read." for id in stored.tolist() if id not in readable]
    if not np.array_equal(np.sort(search.indexed_ids(db)), np.sort(stored)):
        found.append("The search index does not match the messages.")
    try:
        found += _recount(memory, progress)
    except DamagedLibraryError:
        found.append("The stored model cannot be read.")
    return found


def _recount(memory: Memory, progress: Progress) -> Iterator[str]:
    db, standings = memory.db, memory.standings
    words.settle(db)
    labelled = np.flatnonzero(standings.sign).tolist()
    table, done = FeatureTable(), 0
    stored = words.everything(db)
    differences = [WordCounts(stored.words, -stored.counts)]
    for ids, digest in memory.mail.digests(labelled, Work.WORDS):
        for id, vector in zip(ids, digest.vectors, strict=True):
            table.change(vector, Contribution(), standings[id].contribution)
        signs = standings.sign[ids]
        differences.append(digest.words.counts((signs > 0).tolist(), (signs < 0).tolist()))
        if len(differences) > 64:
            differences = [WordCounts.total(differences)]
        progress(done := done + len(ids), len(labelled))
    if wrong := len(WordCounts.total(differences).words):
        yield f"The counts of {wrong} words differ from a recount."
    if words.vocabulary(db) != _vocabulary(stored, table.totals[:2]):
        yield "The word table's totals differ from a recount."
    if table.totals != memory.table.totals or not np.array_equal(table.rows, memory.table.rows):
        yield "The combined model's counts or weights differ from a recount."


def _vocabulary(stored: WordCounts, messages: tuple[int, int]) -> Vocabulary:
    in_spam, in_ham = stored.counts[:, :2].sum(axis=0).tolist()
    spam, ham = (words.histogram(column) for column in stored.counts[:, 2:].T)
    return Vocabulary(messages, (in_spam, in_ham), (spam, ham))


def rebuild(memory: Memory, learner: Learner, progress: Progress) -> None:
    """Make the index, the counts and the weights anew. Runs inside a transaction."""
    db, standings = memory.db, memory.standings
    memory.start_again()
    search.clear(db)
    stored = np.sort(messages.sorted_ids(db, "date")).tolist()
    done = 0
    for ids, digest in memory.mail.digests(stored, Work.WORDS):
        search.add(db, digest.words, np.array(ids))
        targets = [(id, standings[id]) for id in ids]
        for id, standing in targets:
            standings[id] = standing.labelled(0, standing.origin)
        learner.change(targets, digest.vectors, digest.words, in_bulk=True)
        progress(done := done + len(ids), len(stored))
    words.settle(db)
    memory.save_checkpoint(if_more_than=-1)
    settings.put(db, "features", FEATURES_VERSION)
    memory.epoch += 1
