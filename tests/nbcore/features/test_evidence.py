"""Evidence adds up to the score, and points at the right characters."""

import math
from itertools import pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from nbcore import Library
from nbcore.features import words_of
from tests import mailbag
from tests.nbcore.looking import MODELS, receive, teach

ODDITIES = [
    *("👨‍👩‍👧", "🇬🇧", "1️⃣", "e\u0301", "\u0301", "ﬁ", "ﬃ", "ﷺ", "½", "İ", "ß", "ŉ", "™", "…"),
    *("\u200b", "\u00ad", "\u202e", "\x01", "\x7f", "中奖", "ｶﾞ", "รางวัล", "ำ", "\u1100\u1161"),
    *("pаypаl", "𝐟𝐫𝐞𝐞", "é" * 40, "я" * 17, "x" * 33, "!!!", ",", "\n", "\t"),
]
PIECES = st.sampled_from([*ODDITIES, "winner", "Meeting", " ", " ", " "]) | st.characters(
    codec="utf-8"
)
TEXTS = st.lists(PIECES, max_size=25).map("".join)


@pytest.fixture(scope="module")
def worldly():
    """A library that has seen every oddity, so that each has a weight."""
    with Library(None) as library:
        odd = [mailbag.message(body=gap.join(ODDITIES)) for gap in (" ", "")]
        teach(library, mailbag.spam(8) + odd, mailbag.ham(8))
        yield library


def assert_exact(explanation):
    total = math.fsum([explanation.prior, *(each.weight for each in explanation.evidence)])
    assert math.isfinite(total)
    assert total == pytest.approx(explanation.log_odds, abs=1e-9)
    for each in explanation.evidence:
        text = {"body": explanation.text, "subject": explanation.subject}.get(each.field)
        assert bool(each.spans) == (text is not None)
        assert all(0 <= start < end <= len(text) for start, end in each.spans)
        assert all(left <= right for left, right in pairwise(each.spans))


@settings(max_examples=80)
@given(subject=TEXTS, body=TEXTS)
@example(subject="", body="")
@example(subject="", body="   leading space")
@example(subject="!", body="\u200b")
def test_evidence_is_exact_for_any_text(worldly, subject, body):
    raw = mailbag.message(" ".join(subject.split()), body)
    for model in MODELS:
        explanation = worldly.explain(raw, model)
        assert_exact(explanation)
        assert explanation.log_odds == pytest.approx(
            worldly.classify(raw, model).log_odds, abs=1e-9
        )


@settings(max_examples=50)
@given(st.lists(TEXTS, min_size=2, max_size=4))
def test_a_word_is_highlighted_in_its_place_whatever_surrounds_it(worldly, texts):
    # After a right-to-left override, a reader would see the word backwards.
    raw = mailbag.message(body=" JACKPOT ".join(texts).replace("\u202e", ""))
    for model in MODELS:
        explanation = worldly.explain(raw, model)
        text = explanation.text
        body = [each for each in explanation.evidence if each.field == "body"]
        (found,) = (each for each in body if each.text == "jackpot")
        assert [text[start:end] for start, end in found.spans] == ["JACKPOT"] * (len(texts) - 1)
        for each in body:
            if each.seen:  # a word: its spans hold a word
                assert all(words_of(text[start:end]) for start, end in each.spans)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "raw",
    [
        b"Subject: winner\n",
        b"\nwinner, with no headers",
        mailbag.message(body="winner meeting é " * 20_000),
        mailbag.message("winner " * 5000),
        b"Body: winner\n" + mailbag.ham(1)[0],
        mailbag.message(body="<p>win<b>ner</b> &amp; <a href='http://a.example'>cash</a>").replace(
            b"text/plain", b"text/html"
        ),
    ],
    ids=["no body", "no head", "long body", "long subject", "a header called Body", "HTML"],
)
def test_evidence_is_exact_for_odd_messages(library, model, raw):
    teach(library, [*mailbag.spam(2), raw], mailbag.ham(2))
    assert_exact(library.explain(raw, model))


@pytest.mark.parametrize("model", MODELS)
def test_a_stored_message_has_one_score_by_every_route(trained, model):
    (row,) = trained.messages("unlabelled", limit=1)
    by_id, by_bytes = trained.explain(row.id, model), trained.explain(trained.raw(row.id), model)
    assert_exact(by_id)
    assert by_id.evidence == by_bytes.evidence
    assert by_id.log_odds == pytest.approx(trained.log_odds(row.id)[model], abs=1e-9)
    assert trained.log_odds(row.id)["combined"] == pytest.approx(row.log_odds, abs=1e-9)
    assert by_id.p_spam == pytest.approx(1 / (1 + math.exp(-by_id.log_odds)))


@pytest.mark.parametrize("model", MODELS)
def test_an_empty_library_gives_even_odds(library, model):
    (id,) = receive(library, mailbag.spam(1))
    explanation = library.explain(id, model)
    assert_exact(explanation)
    assert (explanation.log_odds, explanation.verdict) == (0, "unsure")


def test_a_word_says_how_many_messages_held_it(library):
    spam = [mailbag.message("One", "Cash cash CASH"), mailbag.message("Cash", "two")]
    teach(library, spam, [mailbag.message("Three", "cash machine")])
    evidence = library.explain(mailbag.message("New", "cash")).evidence
    assert [each.seen for each in evidence if each.field == "body"] == [(2, 1)]


def test_commas_do_not_outweigh_the_words_between_them(library):
    spam, ham = (", ".join(words) for words in (mailbag.SPAM_WORDS, mailbag.HAM_WORDS))
    teach(library, [mailbag.message(body=spam)], [mailbag.message(body=ham)])
    evidence = library.explain(mailbag.message(body=spam)).evidence
    assert next(each.text for each in evidence if each.field == "body") in mailbag.SPAM_WORDS
