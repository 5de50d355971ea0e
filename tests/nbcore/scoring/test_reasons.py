"""The verdict's reason, and the evidence in a person's words."""

import json
from dataclasses import replace

import pytest

from nbcore.results import Evidence
from nbcore.scoring.balance import balance, group_weights
from nbcore.scoring.phrases import phrase
from tests import mailbag


@pytest.mark.parametrize("model", ["combined", "multinomial"])
def test_the_groups_add_up_and_the_reason_names_the_heaviest(trained, model):
    for raw, side in ((mailbag.spam(1, start=99)[0], "spam"), (mailbag.ham(1, start=99)[0], "ham")):
        found = trained.explain(raw, model)
        weights = group_weights(found.evidence)
        assert found.prior + sum(weights.values()) == pytest.approx(found.log_odds)
        assert found.reason.startswith(f"Its {max(weights, key=lambda g: abs(weights[g]))}")
        assert found.reason.partition(".")[0].endswith(f"to {side}")


@pytest.mark.parametrize(
    ("verdict", "weights", "expected"),
    [
        ("spam", {"links": 5, "route": 0.1}, "Its links point to spam."),
        (
            "ham",
            {"wording": -5, "sender": -4, "format": 2},
            "Its wording and sender point to ham. Its format points to spam, but less strongly.",
        ),
        (
            "ham",
            {"wording": 1},
            "Its wording points to spam, but too weakly to outweigh the starting point,"
            " which favours ham.",
        ),
        (
            "unsure",
            {"wording": 2, "route": -1.5},
            "Its wording points to spam, but its route to ham. That is too close to call.",
        ),
        ("unsure", {}, "Little in it points either way."),
    ],
)
def test_the_sentence_follows_the_evidence(trained, verdict, weights, expected):
    score = replace(trained.classify(b"Subject: x\n\nx"), verdict=verdict)
    evidence = [Evidence("", "", weight, [], None, group, "") for group, weight in weights.items()]
    assert balance(score, evidence) == expected


@pytest.mark.parametrize(
    ("field", "text", "expected"),
    [
        ("received", "from mail.a.test (10.0.0.1) by b", ("route", "Passed through mail.a.test")),
        ("received", "(qmail invoked)", ("route", "Other servers on its way")),
        ("from", "ana {lopez} <ana@a.test>", ("sender", "From ana@a.test")),
        ("authentication-results", "dmarc fail", ("sender", "Sender check (DMARC) failed")),
        ("x-eoptenantattributedmessage", "84df", ("route", "Technical headers")),
        ("link", "a.test", ("links", "Link to a.test")),
        ("body", "ll", ("wording", "Common words")),
        ("body", "2024", ("wording", "Numbers and punctuation")),
        ("subject", "奖品", ("wording", "“奖品”")),
    ],
)
def test_evidence_is_put_in_a_persons_words(field, text, expected):
    assert phrase(field, text) == expected


def test_the_command_gives_the_reason(trained, hamlight):
    id = trained.messages()[0].id
    printed = json.loads(hamlight("explain", id, "--json").stdout)
    assert printed["reason"] == trained.explain(id).reason
    assert "wording" in {each["group"] for each in printed["evidence"]}
