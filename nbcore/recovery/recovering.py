"""Builds a new library from what can be read of a damaged one."""

from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from nbcore import steps
from nbcore.errors import DamagedLibraryError, LibraryError
from nbcore.operations import upgrading, upkeep
from nbcore.operations.core import Core
from nbcore.operations.saved_labels import LabelRestorer
from nbcore.recovery import swap
from nbcore.results import Progress, no_progress
from nbcore.store import accounts, backups, journal, label_backups, schema
from nbcore.store.database import Database
from nbcore.store.files import plain_file_errors
from nbcore.store.label_backups import Saved
from nbcore.store.salvage import Salvaged, salvage


class Recovery(NamedTuple):
    messages: int
    labels: int
    lost: int  # messages that are known to have been there, so there may have been more
    accounts: int  # that were kept, with moving turned off
    lost_sources: bool  # some accounts or watches could not be read
    set_aside: Path


def recover(library_path: str | Path, progress: Progress = no_progress) -> Recovery:
    """The damaged file is only read, and is set aside once the new library is complete."""
    path = Path(library_path).resolve()
    with plain_file_errors(f"recover {path}"):
        size = path.stat().st_size
        backups.require_unused(path)
        with suppress(DamagedLibraryError):  # a foreign or a newer file is refused
            schema.recognise_untouched(path)
        nothing = Saved(label_backups.FORMAT, {}, {}, [], {})
        saved = next((saved for _, saved in label_backups.readable(path)), nothing)
        with swap.workshop(path, size + size // 10) as fresh:
            with closing(Database(fresh)) as db:
                schema.prepare(db, read_only=False)
                with db.transaction():
                    salvaged = salvage(path, db, progress)
                core = Core(db)
                _relearn(core, salvaged, saved, progress)
                with core.state.snapshot():
                    stats, kept = core.views.stats(), len(accounts.load(db))
            # Those of lost messages too, for when that mail is imported again.
            labels = (saved.labels if saved.format == salvaged.format else {}) | salvaged.labels
            label_backups.save_before_loss(
                path, saved._replace(format=salvaged.format, labels=labels)
            )
            set_aside = swap.replace_damaged(path, fresh)
    labelled = stats.spam + stats.ham
    return Recovery(stats.messages, labelled, salvaged.lost, kept, salvaged.lost_sources, set_aside)


def refuse_if_damaged(path: Path) -> None:
    """Only reads, so that no attempt at a repair can make the damage worse."""
    if path.exists() and path.stat().st_size:
        schema.recognise_untouched(path)
        if not backups.is_sound(path):
            raise DamagedLibraryError(f"The library {path} is damaged.")


def is_outdated(path: Path) -> bool:
    """Whether opening the library would first bring it up to date."""
    with closing(Database(path, read_only=True)) as db:
        schema.prepare(db, read_only=True)
        return schema.is_outdated(db)


def _relearn(core: Core, salvaged: Salvaged, saved: Saved, progress: Progress) -> None:
    """Learn the labels that were found, and take the others from their newest backup."""
    upgrading.catch_up(core, progress)
    LabelRestorer(core, progress).put_back(saved, but=salvaged.labelled)
    with core.change():
        journal.clear(core.db)  # or Undo would take those labels away again
    steps.run(upkeep.rescore(core), progress)
    if upgrading.find_problems(core, progress):
        raise LibraryError("Could not make a sound library from what is left.")
