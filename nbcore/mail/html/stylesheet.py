"""Applies the rules in <style> elements.

Selectors are matched on the way down the tree, one step at a time. Asking the HTML library would
search the whole document again for each rule.
"""

from typing import Final

from selectolax.lexbor import LexborHTMLParser

from nbcore.mail.html.declarations import IN_DOUBT
from nbcore.mail.html.own_style import own_style
from nbcore.mail.html.rules import background_in_doubt, in_doubt, read_rules
from nbcore.mail.html.selectors import Compound, Selector, read_selector
from nbcore.mail.limits import MAX_STYLE_STEPS, past_limit

_MOST_SEARCHES: Final = 20


class _Step:
    """A compound, in the selectors that begin alike up to it."""

    def __init__(self, compound: Compound, previous: "_Step | None") -> None:
        self.names = compound.names
        self.is_child = compound.is_child
        self.previous = previous
        self.has_next = False
        # By specificity and CSS, the order of the last such rule. Earlier ones add nothing.
        self.rules: dict[tuple[int, str], int] = {}


class Matches:
    """The steps that an element has met, and those that it or any ancestor has."""

    def __init__(self, own: frozenset[_Step], inherited: frozenset[_Step]) -> None:
        self.own = own
        self.inherited = inherited


NO_MATCHES: Final = Matches(frozenset(), frozenset())


class Stylesheet:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._lacked: dict[str, bool] = {}
        self._steps: dict[tuple[frozenset[str], _Step | None, bool], _Step] = {}
        self.by_name: dict[str, list[_Step]] = {}
        # A newsletter repeats a few kinds of element many times. Equal Matches are one object, so
        # that what was found under one parent serves for all that are like it.
        self._found: dict[tuple[Matches, str, str, str], tuple[str, Matches]] = {}
        self._matches: dict[tuple[frozenset[_Step], frozenset[_Step]], Matches] = {}
        self._work = 0
        for order, (selectors, block) in enumerate(read_rules(tree)):
            declared = own_style(block).declared
            if declared or IN_DOUBT in block:
                self._spend(len(selectors))
                doubted: str | None = None
                for text in selectors.split(","):
                    if not (selector := read_selector(text)):
                        continue
                    if selector.is_behind_text or any(map(self._lacks, selector.attributes)):
                        self._add(selector, order, background_in_doubt(declared))
                    elif selector.is_in_doubt:
                        doubted = in_doubt(block) if doubted is None else doubted
                        self._add(selector, order, doubted)
                    else:
                        self._add(selector, order, block)

    def match(
        self, tag: str, attributes: dict[str, str | None], parent: Matches
    ) -> tuple[str, Matches]:
        """The declarations for an element, weakest first, and what to hand to its children."""
        classes, identifier = attributes.get("class") or "", attributes.get("id") or ""
        found = self._found.get(key := (parent, tag, classes, identifier))
        if found is None:
            found = self._found[key] = self._match(tag, classes, identifier, parent)
        self._spend(len(found[0]) // 20)
        return found

    def _match(
        self, tag: str, classes: str, identifier: str, parent: Matches
    ) -> tuple[str, Matches]:
        names = {tag, "*"}
        for name in classes.lower().split():
            names.add("." + name)
        if identifier:
            names.add("#" + identifier.lower())
        unfinished: set[_Step] = set()
        rules: list[tuple[int, int, str]] = []
        for name in names:
            if candidates := self.by_name.get(name):
                self._spend(len(candidates))
                for step in candidates:
                    earlier = parent.own if step.is_child else parent.inherited
                    if (step.previous is None or step.previous in earlier) and step.names <= names:
                        for (specificity, block), order in step.rules.items():
                            self._spend(len(block) // 20)  # before they are joined
                            rules.append((specificity, order, block))
                        if step.has_next:
                            unfinished.add(step)
        rules.sort()
        css = "".join([rule[2] + ";" for rule in rules])
        if unfinished == parent.own:
            return css, parent
        self._spend(len(parent.inherited))
        own, inherited = frozenset(unfinished), parent.inherited | unfinished
        return css, self._matches.setdefault((own, inherited), Matches(own, inherited))

    def _lacks(self, attribute: str) -> bool:
        """Most templates have rules for attributes that only one mail program adds."""
        if attribute not in self._lacked and len(self._lacked) < _MOST_SEARCHES:
            self._lacked[attribute] = self._tree.css_first(f"[{attribute}]") is None
        return self._lacked.get(attribute, False)

    def _add(self, selector: Selector, order: int, block: str) -> None:
        if not block:
            return
        step: _Step | None = None
        for compound in selector.compounds:
            previous = step
            key = compound.names, previous, compound.is_child
            step = self._steps.get(key)
            if step is None:
                step = self._steps[key] = _Step(compound, previous)
                self.by_name.setdefault(compound.rarest_name, []).append(step)
            if previous:
                previous.has_next = True
        if step:
            step.rules[selector.specificity, block] = order

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_STYLE_STEPS:
            raise past_limit(MAX_STYLE_STEPS, "steps to apply its style sheets")
