import json

import pytest


@pytest.fixture
def training(tmp_path):
    path = tmp_path / "training.csv"
    path.write_text(
        "text,label\nhello you,spam\nyou lost,spam\nabsence,no spam\nmeeting late,ham\n"
    )
    return str(path)


def test_json_gives_fractions(hamlight, training):
    answer = json.loads(hamlight("textbook", training, "My meeting!", "--json").stdout)
    assert answer == {"spam": "4/847", "ham": "3/350", "p_spam": 200 / 563, "verdict": "ham"}


def test_the_steps_are_printed(hamlight, training):
    printed = hamlight("textbook", training, "my meeting", "--model", "bernoulli").stdout
    for part in ('no "hello"', "(1 + 1)/(2 + 2) = 2/4", "9/2048", "27/1024", "verdict: ham"):
        assert part in printed


def test_it_says_when_both_classes_collapse(hamlight, training):
    arguments = ("textbook", training, "my meeting", "--no-smoothing")
    assert "Both classes come to zero" in hamlight(*arguments).stdout
    answer = json.loads(hamlight(*arguments, "--json").stdout)
    assert answer == {"spam": "0", "ham": "0", "p_spam": None, "verdict": "unsure"}
