"""Compares what can be worked out from the messages and labels with what is stored. Only reads."""

from collections.abc import Iterator

import numpy as np

from nbcore.errors import DamagedLibraryError
from nbcore.features.words import WordCounts
from nbcore.models.naive_bayes import Vocabulary
from nbcore.models.table import Contribution, FeatureTable
from nbcore.results import Progress
from nbcore.state.library_state import LibraryState
from nbcore.store import messages, parsed, search, waiting_words, words
from nbcore.store.packing import unpack
from nbcore.training.trainer import read_stored


def problems(state: LibraryState, progress: Progress) -> list[str]:
    db = state.db
    state.forget()  # it is the file that is being checked
    if found := db.structural_problems():
        return found
    stored = messages.all_ids(db).tolist()
    for done, id in enumerate(stored):
        try:
            unpack(dict(messages.packed_bodies(db, [id])).get(id, b""))
            parsed.message(db, id)
            parsed.vectors(db, [id])
        except DamagedLibraryError:
            found.append(f"Message {id} cannot be read.")
        if done % 1000 == 0:
            progress(done, len(stored))
    if found:
        return found
    if search.indexed_ids(db).tolist() != stored:
        found.append("The search index does not match the messages.")
    try:
        found += _recount(state, progress)
    except DamagedLibraryError:
        found.append("The stored model cannot be read.")
    return found


def _recount(state: LibraryState, progress: Progress) -> Iterator[str]:
    db, labels = state.db, state.labels
    labelled = np.flatnonzero(labels.sign).tolist()
    table, done = FeatureTable(), 0
    stored, (waiting, joined) = words.everything(db), waiting_words.total(waiting_words.oldest(db))
    differences = [WordCounts(each.words, -each.counts) for each in (stored, waiting)]
    for ids, vectors, bag in read_stored(state, labelled):
        for id, vector in zip(ids, vectors, strict=True):
            table.change(vector, Contribution(), labels[id].contribution)
        signs = labels.sign[ids]
        differences.append(bag.counts((signs > 0).tolist(), (signs < 0).tolist()))
        if len(differences) > 64:
            differences = [WordCounts.total(differences)]
        progress(done := done + len(ids), len(labelled))
    if wrong := len(WordCounts.total(differences).words):
        yield f"The counts of {wrong} words differ from a recount."
    settled = table.totals.spam - joined[0], table.totals.ham - joined[1]
    if words.vocabulary(db) != _vocabulary(stored, settled):
        yield "The word table's totals differ from a recount."
    if table.totals != state.table.totals or not np.array_equal(table.rows, state.table.rows):
        yield "The combined model's counts or weights differ from a recount."


def _vocabulary(stored: WordCounts, messages: tuple[int, int]) -> Vocabulary:
    in_spam, in_ham = stored.counts[:, :2].sum(axis=0).tolist()
    spam, ham = (words.histogram(column) for column in stored.counts[:, 2:].T)
    return Vocabulary(messages, (in_spam, in_ham), (spam, ham))
