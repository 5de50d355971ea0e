"""The two textbook models, against scikit-learn and against fractions."""

import math
import random

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from nbcore.models import posterior
from tests import mailbag
from tests.nbcore.looking import receive, teach

REFERENCES = {"multinomial": MultinomialNB, "bernoulli": BernoulliNB}


def texts(count, seed):
    """Common words and rare ones, some repeated, and now and then none at all."""
    chance = random.Random(seed)
    return [
        " ".join(f"w{int(chance.paretovariate(0.4))}" for _ in range(chance.randrange(60)))
        for _ in range(count)
    ]


def as_mail(text, hour=0):
    subject, _, body = text.partition(" ")
    return mailbag.message(subject, body, hour=hour)


def assert_agrees(library, labelled):
    lines, labels = zip(*labelled, strict=True)
    queries = [*texts(15, "queries"), *lines[:5], "", "never seen", "w1 " * 3000]
    words = CountVectorizer(analyzer=str.split).fit(lines)
    for model, reference in REFERENCES.items():
        fitted = reference(alpha=1).fit(words.transform(lines), labels)
        ham, spam = fitted.predict_joint_log_proba(words.transform(queries)).T
        ours = [library.classify(as_mail(query), model).log_odds for query in queries]
        assert ours == pytest.approx(spam - ham, abs=1e-9, rel=0)


def test_imported_labels_agree_with_scikit_learn(library):
    labelled = []
    for label, count in (("spam", 40), ("ham", 300)):
        lines = texts(count, label)
        mail = [as_mail(line, hour) for hour, line in enumerate(lines, len(labelled))]
        mailbag.add(library, mail, label)
        labelled += [(line, label) for line in lines]
    assert_agrees(library, labelled)


def test_changed_cleared_and_removed_labels_agree_with_scikit_learn(library):
    lines, chance = texts(30, "clicks"), random.Random(1)
    ids = receive(library, [as_mail(line, hour) for hour, line in enumerate(lines)])
    given = {}
    for id in chance.choices(ids, k=60):
        given[id] = chance.choice(["spam", "ham", None])
        library.mark([id], given[id])
    library.remove(ids[:3])
    kept = zip(lines[3:], map(given.get, ids[3:]), strict=True)
    assert_agrees(library, [(line, label) for line, label in kept if label])


@pytest.mark.parametrize(
    ("model", "spam", "ham"), [("multinomial", 1 / 20, 1 / 9), ("bernoulli", 9 / 2048, 27 / 1024)]
)
def test_the_worked_example(library, model, spam, ham):
    teach(
        library, map(as_mail, ["hello you", "you lost"]), map(as_mail, ["absence", "meeting late"])
    )
    score = library.classify(as_mail("my meeting"), model)
    assert score.log_odds == pytest.approx(math.log(spam / ham), abs=1e-12)
    assert score.p_spam == pytest.approx(spam / (spam + ham), abs=1e-12)


@pytest.mark.parametrize("model", ["multinomial", "bernoulli", "logistic"])
def test_the_odds_are_even_until_both_classes_have_a_label(library, model):
    teach(library, spam=mailbag.spam(3))
    assert library.classify(mailbag.spam(1)[0], model).log_odds == 0


def test_the_posterior_never_overflows():
    assert [posterior(log_odds) for log_odds in (-1e6, 0, 1e6)] == [0, 0.5, 1]
    assert posterior(-700) == pytest.approx(math.exp(-700), abs=0)
