"""Clears mail from the views. It keeps its label, and so the models keep what it taught."""

from collections.abc import Iterable

from nbcore.operations import undo
from nbcore.operations.core import Core
from nbcore.results import Action, ActionKind, Change
from nbcore.store import journal, messages
from nbcore.store.messages import MessageFlag


def set_deleted(core: Core, ids: Iterable[int], is_deleted: bool) -> Action | None:
    with core.change(Change.MESSAGES):
        records = messages.records(core.db, core.existing(ids))
        changed = [
            id
            for id, record in records.items()
            if bool(record.flags & MessageFlag.DELETED) != is_deleted
        ]
        if not changed:
            return None
        kind: ActionKind = "delete" if is_deleted else "undelete"
        journal.set_details(core.db, undo.begin(core, kind), changed)
        messages.set_flag(core.db, changed, MessageFlag.DELETED, is_deleted)
    return Action(kind, None, len(changed))
