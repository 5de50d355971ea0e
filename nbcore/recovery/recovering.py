"""Builds a new library from what can be read of a damaged one."""

from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from nbcore.errors import DamagedLibraryError, LibraryError
from nbcore.library import Library
from nbcore.parsing.digest import Work
from nbcore.parsing.workers import digest_all
from nbcore.recovery import swap
from nbcore.recovery.labels import put_back, readable_backups
from nbcore.results import Progress, no_progress
from nbcore.store import backups, label_backups, messages, salvage, schema
from nbcore.store.database import Database
from nbcore.store.files import plain_file_errors
from nbcore.store.label_backups import Saved


class Recovery(NamedTuple):
    messages: int
    labels: int
    lost: int  # messages that are known to have been there, so there may have been more
    set_aside: Path


def recover(library_path: str | Path, progress: Progress = no_progress) -> Recovery:
    """The damaged file is only read, and is set aside once the new library is complete."""
    path = Path(library_path).resolve()
    with plain_file_errors(f"recover {path}"):
        size = path.stat().st_size
        backups.require_unused(path)
        is_library = _may_be_recovered(path)
        with swap.workshop(path, size + size // 10) as fresh:
            remains = salvage.Remains(path)
            with Library(fresh) as library:
                kept = _fill(library.db, remains, progress)
            if not kept and not is_library:
                raise LibraryError(f"{path} is not a Hamlight library.")
            saved = next((saved for _, saved in readable_backups(path)), Saved({}, {}, [], {}))
            with Library(fresh) as library:
                _finish(library, remains, saved, progress)
                stats = library.stats()
            _keep_all_labels(remains, saved)
            set_aside = swap.replace_damaged(path, fresh)
    lost = len(remains.expected() - kept)
    return Recovery(stats.messages, stats.spam + stats.ham, lost, set_aside)


def refuse_if_damaged(path: Path) -> None:
    """Only reads, so that no attempt at a repair can make the damage worse."""
    if path.exists() and path.stat().st_size:
        schema.recognise_untouched(path)
        if not backups.is_sound(path):
            raise DamagedLibraryError(f"The library {path} is damaged.")


def _may_be_recovered(path: Path) -> bool:
    """False if only its pages can tell whether it was a library. A newer one is refused."""
    try:
        with suppress(DamagedLibraryError):
            schema.recognise_untouched(path)
    except schema.ForeignFileError:
        return False
    return True


def _fill(db: Database, remains: salvage.Remains, progress: Progress) -> set[int]:
    """Returns the ids of the messages that were saved."""
    kept: dict[bytes, int] = {}
    # Only a message's own bytes have a checksum, so its heading is made from them again.
    with closing(digest_all(remains.bodies(progress), Work.PACK)) as digests:
        for ids, digest in digests:
            rows = zip(ids, digest.headings, digest.packed, strict=True)
            new = [row for row in rows if kept.setdefault(row[1].identity, row[0]) == row[0]]
            with db.transaction(durable=False):
                messages.add(db, new)
    with db.transaction():
        return salvage.complete(db, remains, set(kept.values()))


def _finish(library: Library, remains: salvage.Remains, saved: Saved, progress: Progress) -> None:
    """Learn the labels that were found, and take the others from their newest backup."""
    if library.check(repair=True, progress=progress):
        raise LibraryError(f"Could not make a sound library from {remains.path}.")
    put_back(library, saved, remains.labels, progress)
    with library.db.transaction():
        salvage.forget_actions(library.db)  # or Undo would take those labels away again
    library.rescore(progress)


def _keep_all_labels(remains: salvage.Remains, saved: Saved) -> None:
    """Those of lost messages too, for when that mail is imported again."""
    labels = saved.labels | remains.labels_by_identity()
    given = {identity: (sign, origin) for identity, (sign, origin) in labels.items() if origin}
    label_backups.save_before_loss(remains.path, saved._replace(labels=given))
