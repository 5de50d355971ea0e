"""Many messages are studied at once, and none may affect another."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore.features import words_of
from nbcore.features.folding import fold
from nbcore.features.provenance import Provenance
from nbcore.features.vectors import vectors_of
from nbcore.features.words import WordBag
from nbcore.mail import parse

PIECES = ["a", "Zz9", "é", "?", "%", "%b", " ", "\n", "中", "©", "x" * 31, "\u200b"]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
heads = st.sampled_from(["\n", "Subject: hi\n\n", "From: a@example.org\nTo: b@example.org\n\n"])
batches = st.lists(st.builds(lambda head, text: parse((head + text).encode()), heads, texts))


@settings(max_examples=60)
@given(batches)
def test_a_message_has_the_same_features_in_any_batch(messages):
    studied = [Provenance(message) for message in messages]
    alone = [vectors_of([mail])[0].slots.tolist() for mail in studied]
    assert [vector.slots.tolist() for vector in vectors_of(studied)] == alone


@settings(max_examples=60)
@given(batches)
def test_a_bag_counts_the_words_of_each_message(messages):
    bag = WordBag.of(messages)
    words = bag.spelled()
    entries = zip(bag.message.tolist(), bag.word.tolist(), bag.times.tolist(), strict=True)
    assert len(set(words)) == len(words)
    assert {(number, words[word]): times for number, word, times in entries} == Counter(
        (number, word)
        for number, message in enumerate(messages)
        for word in words_of(f"{message.subject} {message.text}")
    )


@given(texts)
def test_text_folds_as_its_characters_do(text):
    assert fold(text) == b"".join(map(fold, text))
