"""Puts backed-up labels, rules and settings back, onto whatever mail the library now holds."""

from collections.abc import Container, Iterable
from pathlib import Path

from nbcore.errors import HamlightError
from nbcore.operations import labelling
from nbcore.operations.core import Core
from nbcore.parsing.batch import Work
from nbcore.parsing.queue import parse_all
from nbcore.results import Change, Progress, RestoredLabels
from nbcore.store import label_backups, messages, rules, settings
from nbcore.store.label_backups import Saved
from nbcore.store.packing import unpack


class LabelRestorer:
    def __init__(self, core: Core, progress: Progress) -> None:
        self._core = core
        self._progress = progress
        self._ids: dict[int, dict[bytes, int]] = {}

    def restore(self, backup: Path | None) -> RestoredLabels:
        """With no backup named, it is the newest that has something to add.

        The very newest may be of a library that was started afresh.
        """
        backup = backup or self._newest_with_news(label_backups.readable(self._core.db.path))
        saved = label_backups.read(backup)
        ids = self._ids_by_identity(saved.format)
        missing = sum(each not in ids for each, (sign, _) in saved.labels.items() if sign)
        return RestoredLabels(backup, self.put_back(saved), missing)

    def put_back(self, saved: Saved, but: Container[int] = ()) -> int:
        """Nothing that was set since is overturned. Returns how many labels changed."""
        core, db, ids = self._core, self._core.db, self._ids_by_identity(saved.format)
        held = {ids[each]: claim for each, claim in saved.labels.items() if each in ids}
        wanted = {id: claim for id, claim in held.items() if id not in but}
        labelled = labelling.restore(core, wanted, self._progress)
        with core.change(Change.VERDICTS):
            for pattern in saved.rules.keys() - rules.load(db).keys():
                rules.put(db, [pattern], saved.rules[pattern])
            rules.add_own_addresses(db, set(saved.own_addresses) - rules.own_addresses(db))
            if "caution" in saved.settings and settings.get(db, "caution") is None:
                settings.put(db, "caution", saved.settings["caution"])
        return labelled

    def _newest_with_news(self, backups: Iterable[tuple[Path, Saved]]) -> Path:
        fullest, most = None, -1
        for path, saved in backups:
            ids = self._ids_by_identity(saved.format)
            with self._core.state.snapshot():
                origins = self._core.state.labels.origin
            held = saved.labels.keys() & ids.keys()
            if any(saved.labels[each][1] > origins[ids[each]] for each in held):
                return path
            if (lacking := len(saved.labels) - len(held)) > most:
                fullest, most = path, lacking
        if fullest is None:
            raise HamlightError(f"There are no backups of labels for {self._core.db.path}.")
        return fullest  # so that the user hears how much mail is still to be imported

    def _ids_by_identity(self, format: int) -> dict[bytes, int]:
        if format not in self._ids:
            ids = messages.ids_by_identity(self._core.db)
            self._ids[format] = self._by_format1(sorted(ids.values())) if format == 1 else ids
        return self._ids[format]

    def _by_format1(self, stored: list[int]) -> dict[bytes, int]:
        """Of the messages that format 1 took for one, it kept and labelled the first."""
        bodies = messages.packed_bodies(self._core.db, stored)
        found: dict[bytes, int] = {}
        done = 0
        for ids, batch in parse_all(((id, unpack(packed)) for id, packed in bodies), Work.FORMAT1):
            for id, identities in zip(ids, batch.format1_identities, strict=True):
                found |= dict.fromkeys(identities - found.keys(), id)
            self._progress(done := done + len(ids), len(stored))
        return found
