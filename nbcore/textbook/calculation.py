"""The three textbook models: from training lines and a message to every step of the answer."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from nbcore.features import words_of
from nbcore.results import Label, Verdict
from nbcore.textbook.exact import Ratio, product
from nbcore.textbook.examples import Example, TextbookModel

CLASSES: tuple[Label, ...] = ("spam", "ham")


@dataclass(slots=True)
class Counts:
    """What the training lines of one class hold."""

    messages: int = 0
    words: int = 0
    occurrences: Counter[str] = field(default_factory=Counter)
    messages_with: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True, slots=True)
class Term:
    """One word's likelihood in each class, which is multiplied in `times` times."""

    word: str
    times: int
    likelihood: dict[Label, Ratio]


@dataclass(frozen=True, slots=True)
class Calculation:
    counts: dict[Label, Counts]
    vocabulary: int
    priors: dict[Label, Ratio]
    present: list[Term]
    absent: list[Term]  # known words that the message lacks; only `bernoulli` counts them
    ignored: list[str]  # words of the message that no training line holds; `worked` counts them
    joint: dict[Label, Fraction]  # prior × likelihood

    @property
    def has_both_classes(self) -> bool:
        return all(counts.messages for counts in self.counts.values())

    @property
    def p_spam(self) -> Fraction | None:
        """None when both classes come to zero, which leaves 0/0."""
        if not self.has_both_classes:
            return Fraction(1, 2)
        spam, ham = self.joint["spam"], self.joint["ham"]
        return spam / (spam + ham) if spam or ham else None

    @property
    def verdict(self) -> Verdict:
        spam, ham = self.joint["spam"], self.joint["ham"]
        if spam == ham or not self.has_both_classes:
            return "unsure"
        return "spam" if spam > ham else "ham"


def count(examples: Iterable[Example]) -> dict[Label, Counts]:
    counts = {label: Counts() for label in CLASSES}
    for text, label in examples:
        words = words_of(text)
        counts[label].messages += 1
        counts[label].words += len(words)
        counts[label].occurrences.update(words)
        counts[label].messages_with.update(set(words))
    return counts


def calculate(
    counts: dict[Label, Counts], text: str, model: TextbookModel = "worked", smoothing: bool = True
) -> Calculation:
    """Without smoothing, each likelihood is the maximum-likelihood estimate."""
    known = dict.fromkeys(word for each in counts.values() for word in each.occurrences)
    # Under an ASCII locale, Python leaves a command's UTF-8 bytes undecoded, as surrogates.
    message = Counter(words_of(text.encode(errors="surrogateescape").decode(errors="replace")))
    sizes = {
        label: each.words if model == "worked" else each.messages for label, each in counts.items()
    }
    priors = {label: Ratio(size, sum(sizes.values())) for label, size in sizes.items()}
    added_to_total = {"worked": sum(sizes.values()), "multinomial": len(known), "bernoulli": 2}
    added = (1, added_to_total[model]) if smoothing else (0, 0)

    def likelihood(word: str, each: Counts) -> Ratio:
        if model != "bernoulli":
            return Ratio(each.occurrences[word], each.words, *added)
        holding = each.messages_with[word]
        return Ratio(holding if word in message else each.messages - holding, each.messages, *added)

    def term(word: str) -> Term:
        times = 1 if model == "bernoulli" else message[word]
        return Term(word, times, {label: likelihood(word, each) for label, each in counts.items()})

    present = [term(word) for word in message if word in known or model == "worked"]
    ignored = [word for word in message if word not in known and model != "worked"]
    absent = [term(word) for word in known if word not in message and model == "bernoulli"]
    joint = {label: priors[label].value * together(present + absent, label) for label in CLASSES}
    return Calculation(counts, len(known), priors, present, absent, ignored, joint)


def together(terms: Iterable[Term], label: Label) -> Fraction:
    """The product of these words' likelihoods in one class."""
    return product((term.likelihood[label], term.times) for term in terms)
