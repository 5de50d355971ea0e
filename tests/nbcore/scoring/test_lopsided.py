"""A month of Junk against years of answered mail must not turn newsletters into spam."""

# ruff: noqa: SIM905
import random

import pytest

from tests import mailbag
from tests.nbcore.looking import receive, write

MONTH = 30 * 24
FOOTER = '<p><a href="https://{}/u">Unsubscribe</a> or view this email in your browser</p>'
ENGLISH = "new season offer discount members free delivery books seeds tools sale today".split()
GERMAN = "Angebot Rabatt jetzt kostenlos Woche neue Rezepte Konzerte Karten sichern".split()
# Each stands for a sender, whose address may change with every issue.
NEWSLETTERS = {
    "news@seeds.example": ENGLISH,
    "issue-{}@mail.books.example": ENGLISH,
    "post@kochen.example": GERMAN,
    "info@konzerte.example": GERMAN,
}


def bulk(sender, words, hour):
    chance, site = random.Random(f"{sender}{hour}"), sender.partition("@")[2]
    return mailbag.message(
        " ".join(chance.sample(words, 3)),
        f"<h1>{' '.join(chance.choices(words, k=30))}</h1>{FOOTER.format(site)}",
        sender.format(hour),
        hour,
        content_type="text/html; charset=utf-8",
        list_unsubscribe=f"<https://{site}/u>",
    )


def junk(hour):
    return bulk(f"win@prize{hour}.test", mailbag.SPAM_WORDS + ENGLISH[:4] + GERMAN[:3], hour)


def personal(number, **headers):
    chance = random.Random(number)
    words = chance.choices(mailbag.HAM_WORDS + mailbag.COMMON_WORDS, k=30)
    friend, hour = f"friend{number % 14}@post.example", -150 * number
    return mailbag.message(" ".join(words[:3]), " ".join(words), friend, hour, **headers)


def issues(hours):
    return [bulk(sender, words, hour) for sender, words in NEWSLETTERS.items() for hour in hours]


@pytest.fixture
def lopsided(library, tmp_path):
    answered = [personal(number, x_status="A") for number in range(70)]
    # More from each friend than from any newsletter.
    unanswered = [personal(number) for number in range(70, 170)]
    inbox = answered + unanswered + issues(range(0, MONTH, 150))
    write(tmp_path / "mail/Inbox", mailbag.mbox(inbox))
    write(tmp_path / "mail/Junk", mailbag.mbox(map(junk, range(0, MONTH, 12))))
    summary = library.import_mail([tmp_path / "mail"])
    assert (summary.spam, summary.ham) == (60, 70)
    return library


def verdicts(library, messages):
    return {library.classify(raw).verdict for raw in messages}


def answer_teach(library):
    """Returns how many answers it took. All of the unlabelled mail is wanted."""
    answers = 0
    while library.stats().needs.teach:
        assert "spam" not in verdicts(library, [junk(1), *issues([1])])
        library.mark([library.teach()[0].id], "ham")
        answers += 1
    return answers


def test_no_spam_verdict_until_teach_has_asked_and_then_newsletters_are_safe(lopsided):
    assert all(lopsided.classify(raw).log_odds > 0 for raw in issues([1])), "the trap is set"
    assert lopsided.ids("spam").size == 60
    assert answer_teach(lopsided) == len(NEWSLETTERS)
    assert "spam" not in {row.verdict for row in lopsided.messages("unlabelled")}
    assert "spam" not in verdicts(lopsided, issues([1, 2, 3]))
    assert verdicts(lopsided, map(junk, [1, 2, 3])) == {"spam"}
    lopsided.undo()
    assert verdicts(lopsided, [junk(1)]) == {"unsure"}


def test_clicks_on_other_mail_do_not_stand_in_for_the_answers(lopsided):
    lopsided.mark(lopsided.ids("unlabelled", "friend1"), "ham")
    lopsided.mark(receive(lopsided, map(junk, [1, 2, 3])), "spam")
    assert verdicts(lopsided, [junk(4)]) == {"unsure"}


def test_a_folder_of_ham_does(lopsided):
    mailbag.add(lopsided, issues([5, 6]), "ham")
    assert lopsided.stats().needs.teach == 0
    assert verdicts(lopsided, [junk(1)]) == {"spam"}


def test_a_burst_of_spam_does_not_stop_the_filter_but_much_new_mail_brings_new_questions(lopsided):
    answer_teach(lopsided)
    ids = receive(lopsided, [bulk("win@burst.test", mailbag.SPAM_WORDS, hour) for hour in range(9)])
    assert {row.verdict for row in lopsided.rows(ids)} == {"spam"}
    mailbag.add(lopsided, [bulk("sale@tools.example", ENGLISH, hour) for hour in range(80)])
    assert lopsided.stats().needs.teach == 2
