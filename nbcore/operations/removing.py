"""Deleting messages for good."""

from collections.abc import Iterable, Sequence

from nbcore.errors import LibraryError
from nbcore.operations.core import Core
from nbcore.results import Change, Progress
from nbcore.state.labels import LabelState
from nbcore.store import checkpoint, identities, locations, messages, search, waiting_words, words


def remove(core: Core, ids: Iterable[int], progress: Progress) -> None:
    """Unlearn messages, and erase their text from the file and from its log."""
    with core.change(Change.SOURCES):
        ids, labels = core.existing(ids), core.state.labels
        core.trainer.relabel({id: LabelState() for id in ids if labels.origin[id]}, progress)
        identities.add_removed(core.db, ids)
        purge(core, ids)
        waiting_words.settle(core.db)
        words.scrub(core.db)
        search.scrub(core.db)
    try:
        core.db.empty_log()
    except LibraryError as error:
        raise LibraryError(
            f"The mail was removed, but its text is still in {core.db.path}-wal, which another"
            " program is using. It is erased when every window and command has closed the library."
        ) from error


def purge(core: Core, ids: Sequence[int]) -> None:
    """Delete messages that have no label, inside a transaction."""
    if ids:
        release(core, ids)
        core.state.set_present(ids, False)
        messages.delete(core.db, ids)
        locations.delete_empty_folders(core.db)


def release(core: Core, ids: Sequence[int]) -> None:
    """Make the checkpoint and the index do without these messages, which have no label."""
    core.save_labels()
    if checkpoint.needs_any(core.db, ids):
        core.state.save_checkpoint()
    search.remove(core.db, ids)
