"""Makes everything again that can be worked out from the raw messages and the labels."""

from nbcore.features.vectors import FEATURES_VERSION
from nbcore.parsing.batch import Work
from nbcore.parsing.queue import parse_all
from nbcore.results import Change, Progress
from nbcore.state.labels import LabelState
from nbcore.state.library_state import LibraryState
from nbcore.store import (
    locations,
    messages,
    parsed,
    search,
    senders,
    settings,
    waiting_words,
    words,
)
from nbcore.store.messages import SOURCE_FLAGS
from nbcore.store.packing import unpack
from nbcore.training.trainer import Trainer


def rebuild(state: LibraryState, trainer: Trainer, progress: Progress) -> None:
    """The coefficients are kept, so the scores change only if the features have."""
    db = state.db
    state.forget()
    state.clear_table()
    words.clear(db)
    search.clear(db)
    labels, stored, done = state.labels, messages.all_ids(db).tolist(), 0
    raws = ((id, unpack(packed)) for id, packed in messages.packed_bodies(db, stored))
    for ids, batch in parse_all(raws, Work.STORE | Work.WORDS):
        old, arrived = messages.records(db, ids), locations.first_arrivals(db, ids)
        records = [
            (id, new.found(arrived.get(id), old[id].flags & SOURCE_FLAGS))
            for id, new in zip(ids, batch.records, strict=True)
            if new.identity  # one that is now past a limit keeps its record, and reads as blank
        ]
        messages.update(db, records)
        storables = list(zip(ids, batch.storables, strict=True))
        parsed.put(db, [(id, each.parsed) for id, each in storables])
        senders.put(db, zip(ids, batch.senders, strict=True))
        search.add(db, [(id, each.searchable) for id, each in storables])
        targets = [(id, labels[id]) for id in ids]
        for id in ids:
            labels[id] = LabelState()
        trainer.count(targets, batch.vectors, batch.words, in_bulk=True)
        progress(done := done + len(ids), len(stored))
    waiting_words.settle(db)
    state.save_labels()
    state.note_reparsed()
    state.save_checkpoint()
    settings.put(db, "features", FEATURES_VERSION)
    state.invalidate(Change.EVERYTHING)
