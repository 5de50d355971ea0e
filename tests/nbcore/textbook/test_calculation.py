import math
import random
from fractions import Fraction

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from nbcore.textbook.calculation import calculate, count
from nbcore.textbook.exact import in_brief, in_full, log
from nbcore.textbook.examples import WORKED_EXAMPLES, WORKED_QUERY, Example
from nbcore.textbook.steps import steps

WORKED = count(WORKED_EXAMPLES)


def random_lines(chance, lines, vocabulary):
    words = [f"word{number}" for number in range(vocabulary)]
    labels = ["spam", "ham", *chance.choices(["spam", "ham"], k=lines)]
    return [
        Example(" ".join(chance.choices(words, k=chance.randint(1, 12))), label) for label in labels
    ]


@pytest.mark.parametrize(
    ("model", "spam", "ham"),
    [
        ("worked", "4/847", "3/350"),
        ("multinomial", "1/20", "1/9"),
        ("bernoulli", "9/2048", "27/1024"),
    ],
)
def test_the_worked_example(model, spam, ham):
    calculation = calculate(WORKED, WORKED_QUERY, model)
    assert calculation.joint == {"spam": Fraction(spam), "ham": Fraction(ham)}
    assert calculation.verdict == "ham"


def test_the_worked_example_shows_its_counts():
    calculation = calculate(WORKED, WORKED_QUERY)
    assert calculation.p_spam == Fraction(200, 563)
    assert [step.working("ham") for step in steps(calculation)] == [
        "3/7",
        "(0 + 1)/(3 + 7) = 1/10",
        "(1 + 1)/(3 + 7) = 2/10",
        "3/350 ≈ 0.00857",
    ]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(
    ("model", "reference"), [("multinomial", MultinomialNB), ("bernoulli", BernoulliNB)]
)
def test_agrees_with_scikit_learn(model, reference, seed):
    chance = random.Random(seed)
    examples = random_lines(chance, chance.randint(0, 30), vocabulary=40)
    query = random_lines(chance, 0, vocabulary=50)[0].text
    vectoriser = CountVectorizer()
    texts, labels = zip(*examples, strict=True)
    fitted = reference().fit(vectoriser.fit_transform(texts), labels)
    ham, spam = fitted.predict_joint_log_proba(vectoriser.transform([query]))[0]
    joint = calculate(count(examples), query, model).joint
    assert (log(joint["spam"]), log(joint["ham"])) == pytest.approx((spam, ham), abs=1e-9)


@pytest.mark.parametrize("model", ["worked", "multinomial", "bernoulli"])
def test_the_steps_multiply_to_the_product_however_many_words_there_are(model):
    examples = random_lines(random.Random(1), 60, vocabulary=300)
    query = " ".join(example.text for example in examples[:20])
    *factors, product = steps(calculate(count(examples), query, model))
    assert "more present" in {step.kind for step in factors}
    for label in ("spam", "ham"):
        assert math.prod(step.values[label] for step in factors) == product.values[label]


def test_without_smoothing_an_unseen_word_rules_a_class_out():
    calculation = calculate(WORKED, "meeting", smoothing=False)
    assert calculation.joint == {"spam": 0, "ham": Fraction(1, 7)}
    assert (calculation.p_spam, calculation.verdict) == (0, "ham")


@pytest.mark.parametrize("model", ["worked", "multinomial", "bernoulli"])
def test_without_smoothing_both_classes_can_collapse(model):
    calculation = calculate(WORKED, "hello meeting", model, smoothing=False)
    assert (calculation.p_spam, calculation.verdict) == (None, "unsure")


@pytest.mark.parametrize("lines", [0, 2])
@pytest.mark.parametrize("model", ["worked", "multinomial", "bernoulli"])
def test_the_odds_are_even_until_both_classes_have_a_line(model, lines):
    calculation = calculate(count(WORKED_EXAMPLES[:lines]), "hello", model)
    assert (calculation.p_spam, calculation.verdict) == (Fraction(1, 2), "unsure")


def test_numbers_beyond_floats_and_pythons_digit_limit_can_be_written():
    tiny = Fraction(3, 10**5000)
    assert in_full(tiny) == "3/1" + "0" * 5000
    assert in_brief(tiny) == "≈ 3e-5000"
    assert log(tiny) == pytest.approx(math.log(3) - 5000 * math.log(10))


def test_a_query_typed_under_an_ascii_locale_keeps_its_accented_letters():
    typed = "réunion".encode().decode("ascii", "surrogateescape")
    counts = count([("réunion", "ham"), ("gratuit", "spam")])
    assert calculate(counts, typed) == calculate(counts, "réunion")
