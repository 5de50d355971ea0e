"""A calculation as a table of steps, for the command and the window to put their words to."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from nbcore.results import Label
from nbcore.textbook.calculation import CLASSES, Calculation, Term, together
from nbcore.textbook.exact import Ratio, in_brief

StepKind = Literal["prior", "present", "absent", "more present", "more absent", "product"]

# Past this many words of a kind, the rest are multiplied together into one step.
_LISTED_WORDS = 40


class Step(NamedTuple):
    kind: StepKind
    values: dict[Label, Fraction]
    ratios: dict[Label, Ratio] | None = None
    word: str = ""
    times: int = 1  # how often the word occurs, or how many more words the step stands for

    @property
    def repeats(self) -> bool:
        return self.kind == "present" and self.times > 1

    def working(self, label: Label) -> str:
        """The step's factor for one class, with the counts that it came from."""
        if self.ratios is None:
            return in_brief(self.values[label])
        return str(self.ratios[label])


def steps(calculation: Calculation) -> Iterator[Step]:
    """The factors in order, and last their product."""
    priors = calculation.priors
    yield Step("prior", {label: priors[label].value for label in CLASSES}, priors)
    yield from _word_steps(calculation.present, "present", "more present")
    yield from _word_steps(calculation.absent, "absent", "more absent")
    yield Step("product", calculation.joint)


def _word_steps(terms: list[Term], kind: StepKind, kind_of_rest: StepKind) -> Iterator[Step]:
    for term in terms[:_LISTED_WORDS]:
        yield Step(kind, _values([term]), term.likelihood, term.word, term.times)
    if rest := terms[_LISTED_WORDS:]:
        yield Step(kind_of_rest, _values(rest), times=len(rest))


def _values(terms: list[Term]) -> dict[Label, Fraction]:
    return {label: together(terms, label) for label in CLASSES}
