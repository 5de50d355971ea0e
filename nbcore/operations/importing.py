"""Imports files and folders. It can stop anywhere, and importing again adds what is missing."""

import secrets
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from nbcore import sources, steps
from nbcore.errors import CancelledError
from nbcore.operations import receiving, undo, upkeep
from nbcore.operations.batch_writer import Arrival, BatchWriter, Tally
from nbcore.operations.claims import claim_of
from nbcore.operations.core import Core
from nbcore.parsing.batch import Work, parse_batch
from nbcore.results import ImportLabel, ImportSummary, Skipped
from nbcore.sources import Folder, RawMessage, is_stamped
from nbcore.steps import Steps
from nbcore.store import files, locations
from nbcore.store.locations import FolderRecord

FolderLabels = Mapping[str, ImportLabel | Literal["skip"]]

# Compression gains little on attachments, and the index and the write-ahead log need room too.
_DISK_PER_BYTE, _DISK_SPARE = 0.9, 16 << 20


def import_paths(
    core: Core,
    paths: Iterable[str | Path],
    label: ImportLabel,
    folder_labels: FolderLabels,
    is_alone: bool = False,
) -> Steps[ImportSummary]:
    """Progress is in bytes. If it `is_alone`, no click waits for a step, so steps may be long."""
    tally = Tally()
    done = total = 0

    def stored(arrivals: Sequence[Arrival], placed: object) -> None:
        nonlocal done
        done = min(done + sum(each.message.size for each in arrivals), total)

    try:
        finding = partial(sources.find_folders, paths)
        folders, tally.summary.skipped = yield from steps.on_thread(finding)
        chosen = [(folder, folder_labels.get(folder.key, label)) for folder in folders]
        plan = [(folder, choice) for folder, choice in chosen if choice != "skip"]
        total = sum(folder.size for folder, _ in plan)
        with core.state.snapshot():
            held = locations.bytes_held(core.db)
        missing = sum(max(folder.size - held.get(folder.key, 0), 0) for folder, _ in plan)
        files.require_room(core.db.path, missing * _DISK_PER_BYTE + _DISK_SPARE)
        with core.change():
            action = undo.begin(core, "import")
        arrivals = _arrivals(plan, held, tally.summary.skipped)
        work = receiving.receive(core, arrivals, tally, stored, action, is_alone)
        yield from steps.reporting(work, lambda: (done, total))
        yield total, total
        yield from steps.reporting(receiving.finish(core, action), lambda: (total, total))
    except CancelledError:
        tally.summary.cancelled = True
        yield from upkeep.tidy(core, when_idle=True)
    return tally.summary


def receive(core: Core, mail: Iterable[RawMessage], labelled: bool) -> Steps[list[int | None]]:
    """Mail that the caller has read. The undo stack is left as it is."""
    ids: list[int | None] = []
    mail = (each._replace(stamped=each.stamped or is_stamped(each.raw)) for each in mail)
    arrivals = [Arrival(each, _alone(each), claim_of(each, "auto", labelled)) for each in mail]
    yield from receiving.receive(
        core, arrivals, Tally(), lambda _, placed: ids.extend(id or None for id, _ in placed)
    )
    yield from receiving.finish(core)
    return ids


def add_repeat(core: Core, message: RawMessage) -> int:
    """Store a message under an identity of its own, even if the library holds it."""
    batch = steps.run(parse_batch([message.raw], Work.STORE))
    batch.records[0] = batch.records[0]._replace(identity=secrets.token_bytes(16))
    with core.change():
        ((id, _),) = BatchWriter(core, 0, Tally()).write(
            [Arrival(message, _alone(message))], [0], batch
        )
    return id


def folder_record(folder: Folder, message: RawMessage) -> FolderRecord:
    return FolderRecord(folder.key, message.folder, message.folder or folder.name)


def _alone(message: RawMessage) -> FolderRecord:
    return FolderRecord(message.source, message.folder, message.folder)


def _arrivals(
    plan: Sequence[tuple[Folder, ImportLabel]], read_before: Container[str], skipped: list[Skipped]
) -> Iterator[Arrival]:
    for folder, label in plan:
        for item in folder.read():
            if isinstance(item, Skipped):
                skipped.append(item)
                continue
            # Gmail's one mailbox holds its spam too, which "all ham" is not meant to cover.
            is_stray_junk = label == "ham" and item.role == "junk" != folder.role
            claim = claim_of(item, "auto" if is_stray_junk else label, junk_counts=True)
            arrival = Arrival(item, folder_record(folder, item), claim)
            yield receiving.identified(arrival) if folder.key in read_before else arrival
