"""Facts carry over to new senders, and padding and random strings change little."""

import random

import pytest

from nbcore.features.facts import facts
from nbcore.features.provenance import Provenance
from nbcore.mail import parse
from tests import mailbag
from tests.nbcore.features.test_evidence import assert_exact
from tests.nbcore.looking import teach

WORDS = [
    "your",
    "order",
    "offer",
    "today",
    "members",
    "save",
    "delivery",
    "new",
    "season",
    "gift",
    "rewards",
    "account",
]


def offer(number, honest):
    """The same words either way. Only an honest one's parts all belong to its own site."""
    chance = random.Random(number)
    brand, other = ("".join(chance.sample("bcdfghklmnprstaeiou", 7)) for _ in range(2))
    home = f"{brand if honest else other}.example"
    elsewhere = home if honest else f"{other[::-1]}.example"
    return mailbag.message(
        " ".join(chance.sample(WORDS, 3)),
        f'{brand} {" ".join(chance.choices(WORDS, k=30))} <a href="https://{elsewhere}/a">Open</a>',
        f"{brand} <news@{home}>",
        number,
        authentication_results=f"mx.example.net; dkim=pass header.d={home}",
        dkim_signature=f"v=1; d={home}; b={chance.randbytes(60).hex()}",
        reply_to=f"help@{elsewhere}",
        content_type="text/html",
    )


def test_facts_tell_unseen_senders_apart(library):
    teach(library, [offer(n, False) for n in range(20)], [offer(n, True) for n in range(20, 40)])
    for number in range(40, 50):
        assert library.classify(offer(number, False)).verdict == "spam"
        assert library.classify(offer(number, True)).verdict == "ham"
    explanation = library.explain(offer(50, False))
    assert_exact(explanation)
    strongest = {(each.field, each.text) for each in explanation.evidence[:5]}
    assert ("display name", "shares no word with its site") in strongest


@pytest.mark.parametrize(
    ("hop", "expected"),
    [
        ("a.test (out.example.org [192.0.2.1])", "at the sender's site"),
        ("out.example.org (out.thief.test. [192.0.2.1])", "at another site"),
        ("out.example.org (2001:db8::1)", "at the sender's site"),
        ("out.example.org (unknown [192.0.2.1])", "absent"),
    ],
)
def test_the_last_hop_is_the_first_from_outside(hop, expected):
    top = (
        "Received: from in.local (in.local [10.0.0.1]) by store.example.net\n"
        f"Received: from {hop}\n\tby mx.example.net\nAuthentication-Results: mx; spf=none\n"
    )
    assert ("last hop", expected) in facts(Provenance(parse(top.encode() + mailbag.message())))


def test_random_strings_in_the_head_change_nothing(trained):
    def signed(seed):
        code = random.Random(seed).randbytes(40).hex()
        top = f"DKIM-Signature: d=a.test; b={code}\n\t{code[:9]}\nX-Campaign: {code}\n"
        return top.encode() + mailbag.spam(1, start=500)[0]

    teach(trained, [signed(0)])
    assert trained.classify(signed(1)).log_odds == trained.classify(signed(0)).log_odds


def test_the_pitch_is_read_behind_junk_headers_and_innocent_words(trained):
    chance = random.Random(0)
    junk = "".join(f"X-Note-{n}: {chance.choice(mailbag.HAM_WORDS)}\n" for n in range(400))
    padding = " ".join(f"word{chance.randrange(500)}" for _ in range(5000))
    head, _, pitch = mailbag.spam(1, start=500)[0].decode().partition("\n\n")
    explanation = trained.explain(f"{junk}{head}\n\n{padding} {pitch}".encode())
    assert_exact(explanation)
    assert explanation.log_odds > 0
    assert "from" in {each.field for each in explanation.evidence}
    words = [each for each in explanation.evidence if each.field == "body" and any(each.seen or ())]
    assert words
    for each in words:
        assert {explanation.text[start:end] for start, end in each.spans} == {each.text}
