"""Points weights back at the words and headers that earned them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.features.folding import UNSPACED_GAP, fold, original_spans, readable
from nbcore.features.tokens import Positions, Tokens
from nbcore.features.vectors import BODY, BODY_CHARACTERS, SUBJECT, Layout, Vector
from nbcore.features.words import MAX_TEXT_CHARACTERS
from nbcore.mail import Message
from nbcore.results import Span

_SHOWN_CHARACTERS = 120


class Share(NamedTuple):
    """The weight that falls on one word, at all its places in a field, or on one header."""

    field: str
    text: str
    weight: float
    spans: list[Span]
    word: str | None  # as the word table spells it


def share_features(message: Message, vector: Vector, weights: NDArray[np.float64]) -> list[Share]:
    """Split each feature's weight among the tokens that it covers."""
    layout = Layout([message])
    tokens = layout.tokens
    found = [(vector.slots.searchsorted(slots), covers) for slots, covers in layout.occurrences()]
    times = np.bincount(np.concatenate([feature for feature, _ in found]), minlength=len(weights))
    on_token = np.zeros(len(tokens.starts))
    for feature, covers in found:
        # A space counts as part of the token before it.
        covered = np.maximum(tokens.starts.searchsorted(np.array(covers), "right") - 1, 0)
        # Punctuation takes a share only where no word can, or commas would top the evidence.
        takes = tokens.is_word[covered]
        takes |= ~takes.any(axis=0)
        share = takes * (weights[feature] / times[feature] / takes.sum(axis=0))
        on_token += np.bincount(covered.ravel(), share.ravel(), len(on_token))
    shares = []
    for section, (text, field) in enumerate(layout.sections):
        own = np.arange(*tokens.firsts[section : section + 2])
        if section in (SUBJECT, BODY):
            original = (message.subject, message.text)[section][:BODY_CHARACTERS]
            words = _words(field.decode(), original, tokens, section, own[on_token[own] != 0])
            weight_of = on_token.tolist().__getitem__
            shares += [share._replace(weight=sum(map(weight_of, at))) for share, at in words]
        elif weight := float(on_token[own].sum()):
            shares.append(_header(field, text, weight))
    return shares


def share_words(message: Message, weights: Mapping[str, float]) -> list[Share]:
    """Split each word's weight between the subject and the body, by where it stands."""
    texts = [message.subject, message.text[:MAX_TEXT_CHARACTERS]]
    tokens = Tokens([fold(text) for text in texts])
    found: list[Share] = []
    for section, field in enumerate(("subject", "body")):
        own = np.arange(*tokens.firsts[section : section + 2])
        words = _words(field, texts[section], tokens, section, own[tokens.is_word[own]])
        found += [share for share, _ in words if share.word in weights]
    places: dict[str | None, int] = {}
    for share in found:
        places[share.word] = places.get(share.word, 0) + len(share.spans)
    return [
        share._replace(weight=weights[share.word or ""] * len(share.spans) / places[share.word])
        for share in found
    ]


def _words(
    field: str, original: str, tokens: Tokens, section: int, chosen: Positions
) -> Iterator[tuple[Share, list[int]]]:
    """A weightless share for each distinct token among those chosen, with its token numbers."""
    starts, ends = tokens.starts[chosen], tokens.ends[chosen]
    offset = tokens.text_starts[section]
    firsts, lasts = original_spans(original, starts - offset, ends - offset)
    spans = list(zip(firsts.tolist(), lasts.tolist(), strict=True))
    places: dict[bytes, list[int]] = {}
    for place, spelling in enumerate(tokens.spell(starts, ends).tolist()):
        places.setdefault(spelling, []).append(place)
    numbers, is_word = chosen.tolist(), tokens.is_word[chosen].tolist()
    for spelling, own in places.items():
        text = readable(original[slice(*spans[own[0]])])
        word = spelling.decode() if is_word[own[0]] else None
        yield Share(field, text, 0, [spans[i] for i in own], word), [numbers[i] for i in own]


def _header(field: bytes, text: bytes, weight: float) -> Share:
    value = text.removeprefix(field + b":").decode(errors="replace").replace(UNSPACED_GAP, "")
    shown = " ".join(value.split())[:_SHOWN_CHARACTERS]
    name = "body header" if field == b"body" else field.decode(errors="replace")  # it has no spans
    return Share(name, shown, weight, [], None)
