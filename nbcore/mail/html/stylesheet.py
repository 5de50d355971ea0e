"""Applies the rules in <style> elements.

Selectors are matched on the way down the tree, one step at a time. Asking the HTML library would
search the whole document again for each rule.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from nbcore.mail.html.declarations import UNKNOWN, read_declarations
from nbcore.mail.html.rules import Rule, background_in_doubt
from nbcore.mail.limits import MAX_STYLE_STEPS, past_limit

_ATTRIBUTE_AS_NAME = re.compile(r"""\[(class|id)[~*]?=["']?([\w-]++)["']?\]""")
_NOT_AT_REST = re.compile(
    r"::(?!before|after)|:(?:hover|active|focus|visited|checked|target|first-l)"
)
_BEHIND_TEXT = re.compile("::?(?:before|after)")  # boxes that may be stretched under their element
_UNREADABLE = re.compile(r"[\\()&|]")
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
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._steps: dict[tuple[frozenset[str], _Step | None, bool], _Step] = {}
        self.by_name: dict[str, list[_Step]] = {}
        self._matched: dict[tuple[str, str | None, str | None, Matches], tuple[str, Matches]] = {}
        self._work = 0
        for order, (selectors, block) in enumerate(rules):
            if declared := read_declarations(block):
                for selector in selectors.split(","):
                    self._add(selector, order, block, declared)

    def __bool__(self) -> bool:
        return bool(self._steps)

    def match(
        self, tag: str, attributes: dict[str, str | None], parent: Matches
    ) -> tuple[str, Matches]:
        """The declarations for an element, weakest first, and what to hand to its children."""
        key = tag, attributes.get("class"), attributes.get("id"), parent
        found = self._matched.get(key)
        if found is None:  # a newsletter repeats a few kinds of element many times
            found = self._matched[key] = self._match(*key)
        self._spend(len(found[0]) // 20)
        return found

    def _match(
        self, tag: str, classes: str | None, identifier: str | None, parent: Matches
    ) -> tuple[str, Matches]:
        names = {tag, "*"}
        if classes:
            names.update(["." + name for name in classes.lower().split()])
        if identifier:
            names.add("#" + identifier.lower())
        if self.by_name.keys().isdisjoint(names):
            return "", Matches(frozenset(), parent.inherited) if parent.own else parent
        candidates = [step for name in names for step in self.by_name.get(name, ())]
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
        self._spend(len(candidates) + len(parent.inherited))
        return ";".join(rule[2] for rule in rules) + ";", Matches(met, parent.inherited | met)

    def _add(self, selector: str, order: int, block: str, declared: Mapping[str, str]) -> None:
        self._spend(len(selector))
        if _NOT_AT_REST.search(selector):
            return
        if ":" in selector and _BEHIND_TEXT.search(selector):
            selector, block = _BEHIND_TEXT.sub("", selector), background_in_doubt(declared)
            declared = read_declarations(block)
        selector = " ".join(selector.split()).replace(":link", "").replace(":root", "html")
        selector = _ATTRIBUTE_AS_NAME.sub(lambda a: (".", "#")[a[1] == "id"] + a[2], selector)
        simple = _CONDITION.sub("*", selector).replace("~", "+").rpartition("+")[2]
        if _UNREADABLE.search(simple):
            simple, block = "*", background_in_doubt(declared)
        elif simple != selector:
            # The rule may or may not apply, so it hides nothing, and its colours are in doubt.
            block = ";".join(f"{name}:{UNKNOWN}" for name in declared if name.endswith("color"))
            block += background_in_doubt(declared)
        if not block:
            return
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
            self.by_name.setdefault(min(names), []).append(self._steps[key])
        return self._steps[key]

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_STYLE_STEPS:
            raise past_limit(MAX_STYLE_STEPS, "steps to apply its style sheets")
