"""What follows a change of rule: how many verdicts it changed, and the mail that it had moved."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

import nbcore
from nbcore.results import Label
from ..core.session import LibrarySession
from ..widgets.dialogs import ask
from ..wording import counted, messages, tr


class RuleOutcome(NamedTuple):
    has_changed: bool
    report: str
    left_in_junk: dict[str, int]  # by each rule that no longer says spam


def set_rules(library: nbcore.Library, patterns: Sequence[str], label: Label | None) -> RuleOutcome:
    before = library.rules.all()
    changed = sum(library.rules.set(pattern, label) for pattern in patterns)
    rule = {
        "spam": tr("Mail from {sender} is now always spam."),
        "ham": tr("Mail from {sender} is now always ham."),
        None: tr("There is no longer a rule for {sender}."),
    }[label].format(sender=", ".join(patterns))
    effect = counted(changed, tr("That changes {n} verdict."), tr("That changes {n} verdicts."))
    report = f"{rule} {effect if changed else tr('No verdict changes.')}"
    return RuleOutcome(library.rules.all() != before, report, left_in_junk(library, before))


def left_in_junk(library: nbcore.Library, before: Mapping[str, Label]) -> dict[str, int]:
    now = library.rules.all()
    ended = [each for each in before if before[each] == "spam" != now.get(each)]
    return {each: count for each in ended if (count := library.rules.moved_by(each))}


def offer_return(
    session: LibrarySession, parent: QWidget, left: dict[str, int], sync_now: Callable[[], object]
) -> None:
    def bring_back() -> None:
        session.run(lambda library: list(map(library.rules.bring_back, left)), lambda _: sync_now())

    if left:
        question = tr("Bring {messages} back from Junk?")
        text = tr("The rule for {sender} moved that mail. Otherwise it stays in Junk.")
        ask(
            parent,
            question.format(messages=messages(sum(left.values()))),
            text.format(sender=", ".join(left)),
            tr("Bring Back"),
            bring_back,
        )
