"""A sender rule decides the verdict, and leaves the score alone."""

import pytest

from nbcore import Library
from nbcore.errors import HamlightError
from tests import mailbag
from tests.nbcore.looking import receive


def ruling(library, sender, **headers):
    score = library.classify(mailbag.message(sender=sender, **headers))
    return score.verdict, score.rule


def test_a_rule_is_the_reason_beside_an_unchanged_score(trained):
    before = trained.messages("unlabelled", order="score")[0]
    trained.rules.set(before.sender.upper(), "ham")
    with Library(trained.path) as reopened:
        for score in (*reopened.rows([before.id]), reopened.explain(before.id)):
            assert (score.verdict, score.rule) == ("ham", before.sender)
            assert score.log_odds == pytest.approx(before.log_odds)
    assert before.id in trained.ids("ham")
    trained.rules.set(before.sender, None)
    assert trained.rows([before.id]) == [before]
    assert before.id in trained.ids("spam")


@pytest.mark.parametrize(
    ("sender", "expected"),
    [
        ("eve@shop.example", ("spam", "shop.example")),
        ("eve@Mail.Shop.Example", ("spam", "shop.example")),
        ("eve@shop.example.", ("spam", "shop.example")),
        ("Ana <ana@shop.example>", ("ham", "ana@shop.example")),
        ("eve@help.shop.example", ("ham", "help.shop.example")),
        ("eve@myshop.example", ("unsure", None)),
        ("ana@shop.example.thief.test", ("unsure", None)),
        ('"ana@shop.example" <eve@thief.test>', ("unsure", None)),
        ("ana@shоp.example", ("unsure", None)),  # a Cyrillic о
        ("help.shop.example", ("unsure", None)),
    ],
)
def test_the_most_specific_rule_for_the_real_address_wins(library, sender, expected):
    library.rules.set("shop.example", "spam")
    library.rules.trust(["ana@shop.example"])
    library.rules.set("help.shop.example", "ham")
    assert ruling(library, sender) == expected


@pytest.mark.parametrize(
    ("results", "verdict"),
    [
        (None, "ham"),
        ("spf=fail; dkim=pass header.d=example.org", "ham"),  # forwarded, but signed
        ("spf=none", "unsure"),
        ("dkim=pass header.d=other.example", "unsure"),
        ("spf=pass; dmarc=fail", "spam"),
    ],
)
def test_an_always_ham_rule_goes_as_far_as_the_sender_is_verified(trained, results, verdict):
    trained.rules.set("example.org", "ham")
    headers = {"authentication_results": f"mx.example.net; {results}"} if results else {}
    pitch = " ".join(mailbag.SPAM_WORDS)
    (row,) = trained.rows(receive(trained, [mailbag.message(pitch, pitch, **headers)]))
    assert row.p_spam > 0.99
    assert (row.verdict, row.rule) == (verdict, "example.org" if verdict == "ham" else None)
    assert row.id in trained.ids(verdict)


@pytest.mark.parametrize(
    "pattern", ["bücher.example", "xn--bcher-kva.example", "ana@BÜCHER.example"]
)
@pytest.mark.parametrize("sender", ["ana@bücher.example", "ana@xn--bcher-kva.example"])
def test_both_spellings_of_a_domain_are_one(library, pattern, sender):
    library.rules.set(pattern, "spam")
    assert ruling(library, sender) == ("spam", pattern.lower())


def test_the_users_own_address_gets_no_benefit(library):
    library.rules.set("example.org", "ham")
    receive(library, [mailbag.message(sender="me@example.org")], role="sent")
    assert ruling(library, "ME@example.org") == ("unsure", None)
    assert ruling(library, "ana@example.org") == ("ham", "example.org")


def test_it_offers_to_trust_those_whom_the_user_has_written_to(library):
    library.rules.set("pest.test", "spam")
    lists = ["Cy <cy@x.test>, al@x.test", "CY@x.test, me@example.org", "stop@pest.test"]
    receive(
        library, [mailbag.message(to, sender="me@example.org", to=to) for to in lists], role="sent"
    )
    receive(library, [mailbag.message(to="stranger@x.test")])
    assert library.rules.correspondents() == ["cy@x.test", "al@x.test"]
    library.rules.trust(library.rules.correspondents())
    assert library.rules.correspondents() == []
    assert ruling(library, "al@x.test") == ("ham", "al@x.test")


def test_a_label_outranks_a_rule_in_the_views(library):
    library.rules.set("example.org", "spam")
    library.mark(receive(library, [mailbag.message()]), "ham")
    assert (len(library.messages("ham")), len(library.messages("spam"))) == (1, 0)


@pytest.mark.parametrize("pattern", [" X.test ", "@x.test", "*@x.test", "*.x.test", "x.test."])
def test_the_usual_ways_of_writing_a_domain(library, pattern):
    library.rules.set(pattern, "spam")
    assert library.rules.all() == {"x.test": "spam"}


@pytest.mark.parametrize(
    "pattern",
    ["", "@", "ana@", "two words", "https://x.test/", "address:a@x.test", "a@x.test,b@x.test"],
)
def test_what_is_neither_address_nor_domain_is_refused(library, pattern):
    with pytest.raises(HamlightError, match="neither"):
        library.rules.set(pattern, "spam")
