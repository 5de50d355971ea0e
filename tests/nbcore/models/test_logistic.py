"""The logistic model approaches the batch optimum of the loss that its module states."""

import random

import numpy as np
import pytest
from scipy import optimize, sparse, special

from nbcore.features.provenance import Provenance
from nbcore.features.vectors import SLOTS, vectors_of
from nbcore.mail import parse
from nbcore.models import logistic
from nbcore.models.table import Contribution, FeatureTable
from tests import mailbag
from tests.nbcore.looking import receive

LABELLED = 120


def muddled(number, sign):
    """Mail that takes a third of its words from the other class."""
    chance = random.Random(number)
    own, other = (mailbag.SPAM_WORDS, mailbag.HAM_WORDS)[::sign]
    words = chance.choices(own * 2 + other + mailbag.COMMON_WORDS, k=30)
    return mailbag.message(" ".join(words[:3]), " ".join(words[3:]), hour=number)


SIGNS = np.array(random.Random(0).choices([1, -1], k=LABELLED + 40))
MAIL = [muddled(number, sign) for number, sign in enumerate(SIGNS)]


@pytest.fixture(scope="module")
def vectors():
    return vectors_of([Provenance(parse(raw)) for raw in MAIL])


@pytest.fixture(scope="module")
def optimum(vectors):
    """Every message's score at the minimum, which SciPy finds in the primal, from zero."""
    reading = FeatureTable().read(vectors)
    slots = np.concatenate([vector.slots for vector in vectors])
    rows = reading.values.astype(float), slots, [*reading.starts, len(slots)]
    values = sparse.csr_array(rows, (len(MAIL), SLOTS))[:, np.unique(slots)].toarray()
    signs, known = SIGNS[:LABELLED], values[:LABELLED]
    spam, ham = ((known[signs == sign] > 0).sum(axis=0) for sign in (1, -1))
    # Scaling each feature by the root of its trust turns the penalty into a plain sum of squares.
    values = values * np.sqrt((spam + ham) ** 0.25 / (1 + np.minimum(spam, ham)))
    known = values[:LABELLED]
    stretch = np.sqrt((known**2).sum(axis=1) + logistic.STRETCH)
    with_own = np.hstack([known, np.sqrt(logistic.OWN_FEATURE) * np.eye(LABELLED)])
    basis, _ = np.linalg.qr(with_own.T)  # the best weights lie in the span of the messages
    margins = (signs * stretch)[:, None] * with_own @ basis

    def loss(weights):
        return logistic.C * np.logaddexp(0, -margins @ weights).sum() + weights @ weights / 2

    def slope(weights):
        return weights - logistic.C * margins.T @ special.expit(-margins @ weights)

    def curvature(weights):
        wrong = special.expit(-margins @ weights)
        return np.eye(LABELLED) + logistic.C * (margins.T * wrong * (1 - wrong)) @ margins

    found = optimize.minimize(
        loss, np.zeros(LABELLED), method="trust-exact", jac=slope, hess=curvature
    )
    assert np.abs(slope(found.x)).max() < 1e-3
    return values @ (basis @ found.x)[: values.shape[1]]


def distance(scores, optimum):
    return np.linalg.norm(scores - optimum) / np.linalg.norm(optimum)


def test_repeated_steps_reach_the_optimum(vectors, optimum, monkeypatch):
    monkeypatch.setattr(logistic, "TOLERANCE", 1e-6)
    table, lessons = FeatureTable(), [Contribution(int(sign)) for sign in SIGNS[:LABELLED]]
    for vector, contribution in zip(vectors, lessons, strict=False):
        table.change(vector, Contribution(), contribution)
    distances = []
    for sweep in range(12):
        for number in random.Random(sweep).sample(range(LABELLED), LABELLED):
            old = lessons[number]
            scores = logistic.Scores(table, [vectors[number]])
            assert scores.now(0) == pytest.approx(scores.at_first[0], abs=1e-4)
            look = old.sign, old.coefficient, scores.at_first[0], scores.reaches[0]
            lessons[number] = old._replace(coefficient=logistic.best_coefficient(*look))
            table.change(vectors[number], old, lessons[number])
        scores = logistic.Scores(table, vectors).at_first
        distances.append(distance(scores, optimum))
    assert distances[0] > distances[3] > distances[-1]
    assert distances[-1] < 0.001


def by_clicks(library):
    for id, sign in zip(receive(library, MAIL[:LABELLED]), SIGNS, strict=False):
        library.mark([id], "spam" if sign > 0 else "ham")


def by_folders(library):
    for label, sign in (("spam", 1), ("ham", -1)):
        mailbag.add(library, [MAIL[n] for n in range(LABELLED) if SIGNS[n] == sign], label)


@pytest.mark.parametrize("teaching", [by_clicks, by_folders])
def test_a_library_stays_near_the_optimum_with_no_retraining(library, optimum, teaching):
    teaching(library)
    scores = [library.classify(raw, "logistic").log_odds for raw in MAIL]
    assert distance(scores, optimum) < 0.2
