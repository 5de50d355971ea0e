"""The lines of Why: groups that open into their evidence, then the prior and the total."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from nbcore.results import Evidence, Explanation, Group
from ..wording import counted, tr
from .words import describe, group_names

ROWS_IN_A_GROUP = 6
_LISTED_IN_A_TIP = 5


@dataclass(slots=True)
class EvidenceRow:
    kind: Literal["group", "evidence", "rest", "prior", "total"]
    text: str
    weight: float
    tip: str
    group: Group | None = None
    evidence: list[Evidence] = field(default_factory=list)


def rows_of(explanation: Explanation, opened: Collection[Group]) -> list[EvidenceRow]:
    by_group: dict[Group, list[Evidence]] = {group: [] for group in group_names()}
    for item in explanation.evidence:
        if item.weight:
            by_group[item.group].append(item)
    parts = [
        EvidenceRow("group", name, _sum(by_group[group]), about, group)
        for group, (name, about) in group_names().items()
        if by_group[group]
    ]
    tip = tr("Where any message starts before it is read: the prior")
    parts.append(EvidenceRow("prior", tr("Starting point"), explanation.prior, tip))
    total = round(explanation.log_odds, 2)
    rows = []
    for part in _rounded(parts, total):
        rows.append(part)
        if part.group and part.group in opened:
            rows += _rounded(_inside(by_group[part.group]), part.weight)
    tip = tr("The log-odds of spam: 0 is an even chance, +2.2 is 90% and −2.2 is 10%")
    return [*rows, EvidenceRow("total", tr("Total"), total, tip)]


def _inside(evidence: list[Evidence]) -> list[EvidenceRow]:
    by_phrase: dict[str, list[Evidence]] = {}
    for item in evidence:
        if item.is_telling:
            by_phrase.setdefault(item.phrase, []).append(item)
    heaviest = sorted(by_phrase.values(), key=lambda items: -abs(_sum(items)))[:ROWS_IN_A_GROUP]
    rows = [
        EvidenceRow("evidence", items[0].phrase, _sum(items), _tip(items), evidence=items)
        for items in heaviest
    ]
    shown = {row.text for row in rows}
    if rest := [item for item in evidence if item.phrase not in shown]:
        text = counted(len(rest), tr("{n} other clue"), tr("{n} other clues"))
        rows.append(EvidenceRow("rest", text, _sum(rest), _tip(rest)))
    return rows


def _rounded(rows: list[EvidenceRow], total: float) -> list[EvidenceRow]:
    """To hundredths that add up to the total. Those nearest to the next hundredth go up."""
    exact = [100 * row.weight for row in rows]
    spare = round(100 * total - sum(each // 1 for each in exact))
    for rank, place in enumerate(sorted(range(len(rows)), key=lambda at: -(exact[at] % 1))):
        rows[place].weight = (exact[place] // 1 + (rank < spare)) / 100
    return rows


def _sum(evidence: list[Evidence]) -> float:
    return sum(item.weight for item in evidence)


def _tip(evidence: list[Evidence]) -> str:
    more = ["…"] * (len(evidence) > _LISTED_IN_A_TIP)
    return "\n".join([*map(describe, evidence[:_LISTED_IN_A_TIP]), *more])
