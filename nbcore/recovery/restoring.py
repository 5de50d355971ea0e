"""Puts a whole backup in the library's place."""

from contextlib import closing
from pathlib import Path

from nbcore.errors import DamagedLibraryError, LibraryError
from nbcore.library import Library
from nbcore.recovery import swap
from nbcore.recovery.recovering import refuse_if_damaged
from nbcore.results import Progress, no_progress
from nbcore.store import backups, schema
from nbcore.store.database import Database, create_private
from nbcore.store.files import plain_file_errors, written_whole


def restore(
    backup: str | Path, library_path: str | Path, progress: Progress = no_progress
) -> Path | None:
    """Returns where the replaced library is kept, if there was one.

    It refuses while the library is open anywhere, since the ids on show there would come to mean
    other messages. Moving is turned off, since the backup lacks what was rescued after it.
    """
    backup, library = Path(backup), Path(library_path).resolve()
    with plain_file_errors(f"restore {backup}"):
        size = backup.stat().st_size
        old_size = library.stat().st_size if library.exists() else 0
        if old_size:
            if backup.samefile(library):
                raise LibraryError(f"{backup} is the library itself.")
            backups.require_unused(library)
        # The checked copy, the log through which it is written, and the old library's copy.
        with swap.workshop(library, 2 * size + max(size, old_size)) as checked:
            _copy_and_check(backup, checked, progress)
            if not library.exists() or not library.stat().st_size:
                swap.install(library, checked)
                return None
            if not _is_sound(library):
                return swap.replace_damaged(library, checked)
            return _replace_sound(library, checked, progress)


def _copy_and_check(backup: Path, copy: Path, progress: Progress) -> None:
    """An older format is brought up to date in the copy, so the backup itself never changes."""
    try:
        schema.recognise_untouched(backup)
        create_private(copy)
        with backups.untouched(backup) as source:
            backups.copy_into_empty_file(source, backup, copy, progress)
        with Library(copy) as restored:
            if restored.check(repair=True, progress=progress):
                raise DamagedLibraryError
            for account in restored.accounts.all():
                restored.accounts.stop_moving(account.id)
    except DamagedLibraryError as error:
        # Not a DamagedLibraryError, which would offer to recover the library.
        raise LibraryError(f"The backup {backup} is damaged, so nothing was changed.") from error


def _is_sound(library: Path) -> bool:
    """A file that is not this Hamlight's to replace is refused."""
    try:
        refuse_if_damaged(library)
    except DamagedLibraryError:
        return False
    return True


def _replace_sound(library: Path, replacement: Path, progress: Progress) -> Path:
    """In one transaction, so a command that starts meanwhile waits, and then sees all of it."""
    with closing(Database(library)) as db:
        backups.keep_others_out(db)
        kept = swap.unused_name(library, "replaced")
        with written_whole(kept) as unfinished:
            backups.copy_into_empty_file(db.connection, library, unfinished, progress)
        backups.overwrite(db, replacement)
    return kept
