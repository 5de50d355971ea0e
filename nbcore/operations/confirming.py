"""The user's word that a label is right, after which it is never called doubtful."""

from collections.abc import Iterable

from nbcore.operations import undo
from nbcore.operations.core import Core
from nbcore.results import Action, Change
from nbcore.state.labels import Rank
from nbcore.store import journal, messages


def confirm(core: Core, ids: Iterable[int]) -> Action | None:
    with core.change(Change.LABELS):
        labels, flags = core.state.labels, {}
        for id, record in messages.records(core.db, core.existing(ids)).items():
            flag = messages.CONFIRMED.get(labels[id].sign, 0)
            if flag & ~record.flags:
                flags[id] = flag
        if not flags:
            return None
        action = undo.begin(core, "confirm")
        journal.set_details(core.db, action, list(flags.items()))
        messages.add_flags(core.db, flags.items())
        for id in flags:  # so that no folder or flag can overturn it
            labels[id] = labels[id]._replace(origin=Rank.CLICK)
        core.save_labels(action)
    return Action("confirm", None, len(flags))
