"""Brings a library of an older format, or with older features, up to date; and repairs one."""

from contextlib import suppress

import numpy as np

from nbcore import steps
from nbcore.errors import DamagedLibraryError, LibraryError
from nbcore.operations import upkeep
from nbcore.operations.core import Core
from nbcore.results import Progress
from nbcore.store import backups, schema, waiting_words
from nbcore.training import check
from nbcore.training.rebuild import rebuild


def catch_up(core: Core, progress: Progress) -> None:
    """Upgrade in one transaction, and finish whatever a killed process left."""
    db = core.db
    if schema.is_outdated(db):
        _upgrade(core, progress)
    if not db.is_file or db.is_read_only:
        return
    # A copy would keep mail that is later removed, so it goes as soon as it is not needed.
    if (copies := backups.safety_copies(db.path)) and not find_problems(core, progress):
        for copy in copies:
            copy.unlink(missing_ok=True)
    if waiting_words.size(db):
        with suppress(LibraryError):
            steps.run(upkeep.tidy(core, when_idle=True))


def find_problems(core: Core, progress: Progress) -> list[str]:
    with core.state.snapshot():
        return check.problems(core.state, progress)


def repair(core: Core, progress: Progress) -> None:
    """Writes nothing if the file's structure is damaged."""
    if not core.db.structural_problems():
        with core.change():
            rebuild(core.state, core.trainer, progress)


def _upgrade(core: Core, progress: Progress) -> None:
    db = core.db
    with core.change():
        if not schema.is_outdated(db):  # another process got there first
            return
        if db.structural_problems():
            raise DamagedLibraryError(f"The library {db.path} is damaged.")
        if db.is_file and schema.format_of(db) < schema.FORMAT:
            backups.keep_safety_copy(db, schema.format_of(db), progress)
        schema.migrate(db)
        rebuild(core.state, core.trainer, progress)
        # The coefficients were fitted to the old features.
        for _ in core.trainer.solver.converge(int(np.count_nonzero(core.state.labels.sign))):
            progress(0, 0)
        core.save_labels()
        core.state.save_checkpoint()
