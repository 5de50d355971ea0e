"""The rules in <style> elements, as format 1 applied them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from nbcore.mail.format1.declarations import UNKNOWN, read_declarations, without_comments
from nbcore.mail.limits import MAX_STYLE_STEPS, past_limit

_PIECE = re.compile(r"([^{}]*+)([{}]|\Z)")
_NOT_A_DESKTOP = re.compile(r"max-(?:device-)?width|print|speech|dark|\bnot\b|width\s*+<")
_ATTRIBUTE_AS_NAME = re.compile(r"""\[(class|id)[~*]?=["']?([\w-]++)["']?\]""")
_NOT_AT_REST = re.compile(r"::|:(?:hover|active|focus|visited|checked|target|before|after|first-l)")
_CONDITION = re.compile(r"\[[^\[\]]*+\]|:[\w-]++(?:\([^()]*+\))?")
_COMPOUND = re.compile(r"(>?)\s*+([^\s>]++)")
_NAME = re.compile(r"[.#]?[^.#*]++")


@dataclass(slots=True, eq=False)
class _Step:
    """One compound of a selector, such as `td.note`."""

    names: frozenset[str]
    previous: "_Step | None"
    is_child: bool
    rules: list[tuple[int, int, str]] = field(default_factory=list)  # specificity, order, CSS


class Matches(NamedTuple):
    """The steps that an element has met, and those that it or any ancestor has."""

    own: frozenset[_Step] = frozenset()
    inherited: frozenset[_Step] = frozenset()


class Stylesheet:
    def __init__(self, sheets: list[str]) -> None:
        self._steps: dict[tuple[frozenset[str], _Step | None, bool], _Step] = {}
        self._by_name: dict[str, list[_Step]] = {}
        self._work = 0
        for order, (selectors, block) in enumerate(chain.from_iterable(map(_rules, sheets))):
            if declared := read_declarations(block):
                for selector in selectors.split(","):
                    self._add(selector, order, block, declared)

    def match(
        self, tag: str, attributes: dict[str, str | None], parent: Matches
    ) -> tuple[str, Matches]:
        """The declarations for an element, weakest first, and what to hand to its children."""
        names = {tag, "*"}
        if classes := attributes.get("class"):
            names.update(["." + name for name in classes.lower().split()])
        if identifier := attributes.get("id"):
            names.add("#" + identifier.lower())
        if self._by_name.keys().isdisjoint(names):
            return "", Matches(frozenset(), parent.inherited) if parent.own else parent
        candidates = [step for name in names for step in self._by_name.get(name, ())]
        met = frozenset(
            step
            for step in candidates
            if step.names <= names
            and (
                not step.previous
                or step.previous in (parent.own if step.is_child else parent.inherited)
            )
        )
        rules = sorted(rule for step in met for rule in step.rules)
        self._spend(len(candidates) + len(parent.inherited) + sum(len(r[2]) for r in rules) // 20)
        return ";".join(rule[2] for rule in rules) + ";", Matches(met, parent.inherited | met)

    def _add(self, selector: str, order: int, block: str, declared: dict[str, str]) -> None:
        self._spend(len(selector))
        if _NOT_AT_REST.search(selector):
            return
        selector = " ".join(selector.split()).replace(":link", "").replace(":root", "html")
        selector = _ATTRIBUTE_AS_NAME.sub(lambda a: (".", "#")[a[1] == "id"] + a[2], selector)
        simple = _CONDITION.sub("*", selector).replace("~", "+").rpartition("+")[2]
        if simple != selector:
            # The rule may or may not apply, so it hides nothing, and its colours are in doubt.
            block = ";".join(f"{name}:{UNKNOWN}" for name in declared if name.endswith("color"))
        step, specificity = None, 0
        for child_mark, compound in _COMPOUND.findall(simple):
            names = _NAME.findall(compound)
            specificity += sum({"#": 10_000, ".": 100}.get(name[0], 1) for name in names)
            step = self._step(frozenset(names or "*"), step, bool(child_mark))
        if step:
            step.rules.append((specificity, order, block))

    def _step(self, names: frozenset[str], previous: _Step | None, is_child: bool) -> _Step:
        key = (names, previous, is_child)
        if key not in self._steps:
            self._steps[key] = _Step(*key)
            # An id sorts before a class and a class before a tag: the rarest name is the index.
            self._by_name.setdefault(min(names), []).append(self._steps[key])
        return self._steps[key]

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_STYLE_STEPS:
            raise past_limit(MAX_STYLE_STEPS, "steps to apply its style sheets")


def applies_on_desktop(media: str) -> bool:
    return any(not _NOT_A_DESKTOP.search(query) for query in media.lower().split(","))


def _rules(css: str) -> Iterator[tuple[str, str]]:
    """Selectors and their declarations, less those for phones, printers and dark themes."""
    css = without_comments(css.lower()).replace("<!--", " ").replace("-->", " ")
    blocks = [("", True)]  # the prelude of each open block, and whether the block applies
    for piece in _PIECE.finditer(css):
        text, brace = piece.groups()
        if brace == "{":
            prelude = text.rpartition(";")[2].strip()
            is_media = prelude.startswith("@media")
            applies = applies_on_desktop(prelude) if is_media else not prelude.startswith("@")
            blocks.append((prelude, applies and blocks[-1][1]))
        elif len(blocks) > 1:
            prelude, applies = blocks.pop()
            if applies and not prelude.startswith("@"):
                yield prelude, text
