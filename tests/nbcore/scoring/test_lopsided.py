"""A month of Junk against years of answered mail must not turn newsletters into spam."""

# ruff: noqa: SIM905
import random

import pytest

from nbcore.results import Needs
from tests import mailbag
from tests.nbcore.looking import write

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


def test_newsletters_stay_unsure_and_teach_asks_about_them(lopsided):
    for score in map(lopsided.classify, issues([1])):
        assert score.log_odds > lopsided.thresholds().spam, "the trap is set"
        assert (score.verdict, score.held) == ("unsure", "narrow-ham")
    assert lopsided.ids("spam").size == 60
    assert lopsided.stats().needs.teach == len(NEWSLETTERS)
    while lopsided.stats().needs.teach:
        (asked,) = lopsided.teach()
        assert "friend" not in asked.sender
        lopsided.mark([asked.id], "ham")
        assert "spam" not in verdicts(lopsided, issues([1, 2, 3]))
    assert lopsided.stats().needs == Needs(0, 0, 0)
    assert verdicts(lopsided, map(junk, [1, 2, 3])) == {"spam"}


def test_more_ham_from_the_same_friends_does_not_help(lopsided):
    lopsided.mark(lopsided.ids("unlabelled", "friend"), "ham")
    assert verdicts(lopsided, issues([1])) == {"unsure"}
    assert lopsided.stats().needs.variety
    assert "more senders" in lopsided.explain(issues([1])[0]).reason


def test_a_campaign_does_not_cost_the_catch_of_other_spam(trained):
    others = mailbag.spam(10, start=500)
    before = [trained.classify(raw).log_odds for raw in others]
    text = "Hello, your parcel #{0} is on hold. Pay the fee at https://p.test/{0} today."
    copies = [mailbag.message(f"Notice {n}", text.format(n), f"a@p{n}.test") for n in range(200)]
    mailbag.add(trained, copies, "spam")
    assert [trained.classify(raw).log_odds for raw in others] == pytest.approx(before, rel=0.1)
    assert verdicts(trained, others) == {"spam"}
    assert trained.check() == []


def test_ham_from_an_old_archive_says_little_about_checked_mail(library):
    checked = b"Authentication-Results: mx.example.net; dmarc=pass\n"
    mailbag.add(library, mailbag.ham(60), "ham")
    mailbag.add(library, [checked + raw for raw in mailbag.spam(60)], "spam")
    new = [checked + mailbag.message("News", " ".join(GERMAN), f"a@s{n}.example") for n in range(5)]
    assert {library.classify(raw).held for raw in new} == {"narrow-ham"}
