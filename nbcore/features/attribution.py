"""Points weights back at the words and headers that earned them.

Where a feature's weight goes depends on the message alone, so it is worked out once, and a click
then costs only a sum.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.features.excerpt import Excerpt
from nbcore.features.folding import UNSPACED_GAP, fold, original_spans, readable
from nbcore.features.provenance import Provenance
from nbcore.features.tokens import Positions, Tokens
from nbcore.features.vectors import (
    BODY,
    SUBJECT,
    SUBJECT_CHARACTERS,
    FeatureExtractor,
    Vector,
    fact_slots,
)
from nbcore.features.words import MAX_TEXT_CHARACTERS, WordBag
from nbcore.mail import Message
from nbcore.results import Span

_SHOWN_CHARACTERS = 120


class Clue(NamedTuple):
    """What weight can fall on: a word, at all its places in a field, or a header."""

    field: str
    text: str
    spans: list[Span]
    word: str | None  # as the word table spells it


class Attribution(NamedTuple):
    """Feature feature[i] gives share[i] of its weight to clues[clue[i]]."""

    clues: list[Clue]
    feature: Positions
    clue: Positions
    share: NDArray[np.float64]

    def spread(self, weights: NDArray[np.float64]) -> list[float]:
        """Each clue's weight, from each feature's."""
        sums = np.bincount(self.clue, weights[self.feature] * self.share, len(self.clues))
        spread: list[float] = sums.astype(np.float64).tolist()
        return spread


def of_features(message: Message, vector: Vector) -> Attribution:
    """Each of the vector's features is split among the tokens that it covers."""
    extractor = FeatureExtractor([mail := Provenance(message)])
    tokens = extractor.tokens
    feature, token, share = _covered_tokens(extractor, vector)
    is_covered = np.bincount(token, minlength=len(tokens.starts)) > 0
    clues: list[Clue] = []
    clue_of_token = np.zeros(len(tokens.starts), np.int64)
    for section, (text, field) in enumerate(extractor.sections):
        own = slice(*tokens.firsts[section : section + 2])
        if section in (SUBJECT, BODY):
            subject = Excerpt(message.subject[:SUBJECT_CHARACTERS])
            original = subject if section == SUBJECT else Excerpt.of(message.text)
            chosen = np.flatnonzero(is_covered[own]) + own.start
            words, which = _words(field.decode(), original, tokens, section, chosen)
            clue_of_token[chosen] = len(clues) + which
            clues += words
        else:
            clue_of_token[own] = len(clues)
            clues.append(_header(field, text))
    facts = fact_slots(mail)
    of_facts = vector.slots.searchsorted(np.fromiter(facts.values(), np.uint32))
    return Attribution(
        clues + [Clue(field, text, [], None) for field, text in facts],
        np.append(feature, of_facts),
        np.append(clue_of_token[token], len(clues) + np.arange(len(facts))),
        np.append(share, 1 / np.bincount(of_facts)[of_facts]),  # two facts may share a slot
    )


def of_words(message: Message, bag: WordBag) -> Attribution:
    """Each of the bag's words is split between the subject and the body, by where it stands."""
    texts = [message.subject, message.text[:MAX_TEXT_CHARACTERS]]
    tokens = Tokens([fold(text) for text in texts])
    clues: list[Clue] = []
    for section, field in enumerate(("subject", "body")):
        own = np.arange(*tokens.firsts[section : section + 2])
        clues += _words(field, Excerpt(texts[section]), tokens, section, own[tokens.is_word[own]])[
            0
        ]
    numbers = {word: number for number, word in enumerate(bag.spelled())}
    feature = np.array([numbers[each.word or ""] for each in clues], np.int64)
    share = np.array([len(each.spans) for each in clues]) / bag.times[feature]
    return Attribution(clues, feature, np.arange(len(clues)), share)


def _covered_tokens(
    extractor: FeatureExtractor, vector: Vector
) -> tuple[Positions, Positions, NDArray[np.float64]]:
    tokens = extractor.tokens

    def pieces() -> Iterator[tuple[Positions, Positions, NDArray[np.float64]]]:
        for slots, covers in extractor.occurrences():
            # A space counts as part of the token before it.
            covered = np.maximum(tokens.starts.searchsorted(np.array(covers), "right") - 1, 0)
            # Punctuation takes a share only where no word can, or commas would top the evidence.
            takes = tokens.is_word[covered]
            takes |= ~takes.any(axis=0)
            _, occurrence = takes.nonzero()
            features = vector.slots.searchsorted(slots)
            yield features[occurrence], covered[takes], 1 / takes.sum(axis=0)[occurrence]

    feature, token, share = (np.concatenate(column) for column in zip(*pieces(), strict=True))
    return feature, token, share / np.bincount(feature, share)[feature]


def _words(
    field: str, original: Excerpt, tokens: Tokens, section: int, chosen: Positions
) -> tuple[list[Clue], Positions]:
    """A clue for each distinct token among those chosen, and which of them each token is."""
    starts, ends = tokens.starts[chosen], tokens.ends[chosen]
    offset = tokens.text_starts[section]
    firsts, lasts = original_spans(original.text, starts - offset, ends - offset)
    spellings, is_word = tokens.spell(starts, ends).tolist(), tokens.is_word[chosen].tolist()
    clues: list[Clue] = []
    numbers: dict[bytes, int] = {}
    for place, span in enumerate(zip(firsts.tolist(), lasts.tolist(), strict=True)):
        number = numbers.setdefault(spellings[place], len(clues))
        if number == len(clues):
            word = spellings[place].decode() if is_word[place] else None
            clues.append(Clue(field, readable(original.text[span[0] : span[1]]), [], word))
        clues[number].spans.append(original.in_whole(span))
    return clues, np.array([numbers[spelling] for spelling in spellings], np.int64)


def _header(field: bytes, text: bytes) -> Clue:
    value = text.removeprefix(field + b":").decode(errors="replace").replace(UNSPACED_GAP, "")
    shown = " ".join(value.split())[:_SHOWN_CHARACTERS]
    name = "body header" if field == b"body" else field.decode(errors="replace")  # it has no spans
    return Clue(name, shown, [], None)
