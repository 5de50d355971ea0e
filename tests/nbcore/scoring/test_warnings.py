"""Each warning is given for the trick, and not for the honest mail that resembles it."""

from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore import Library
from nbcore.results import WARNINGS, WarningCode
from nbcore.scoring import limit_table
from tests import mailbag
from tests.nbcore.looking import receive, teach

PASS = {"authentication_results": "mx.example.net; dmarc=pass"}
FAIL = {"authentication_results": "mx.example.net; dmarc=fail"}
NONE = {"authentication_results": "mx.example.net; spf=pass smtp.mailfrom=other.example"}
POST = {"list_post": "<mailto:walks@club.example>"}
ANA = "Ana López <ana@northbank.example>"
HAM, PITCH = " ".join(mailbag.HAM_WORDS), " ".join(mailbag.SPAM_WORDS)


def letter(sender, text=HAM, hour=0, **headers):
    return mailbag.message(text[:20], text, sender, hour, **headers)


def link(text, address, **headers):
    body = f'<a href="{address}">{text}</a>'
    return mailbag.message(body=body, content_type="text/html", **headers)


def attached(name):
    body = f'--b\n\nSee.\n--b\nContent-Disposition: attachment; filename="{name}"\n\nAAAA\n--b--'
    return mailbag.message(body=body, content_type="multipart/mixed; boundary=b")


@pytest.mark.parametrize(
    ("code", "raw"),
    [
        ("forged-sender", mailbag.message(**FAIL)),
        ("look-alike-domain", letter("service@paypa1.com")),
        ("known-name", letter('"service@paypal.com" <x@thief.test>')),
        ("disguised-letters", mailbag.message("Your pаypаl account")),  # a Cyrillic а
        ("disguised-letters", mailbag.message("𝐕𝐞𝐫𝐢𝐟𝐲 now")),
        ("disguised-letters", letter("Ba\u200bnk <a@b.example>")),
        ("diverted-reply", mailbag.message(reply_to="Ana <ana.2@gmail.com>")),
        ("deceptive-link", link("https://bank.example/login", "https://thief.test/login")),
        ("deceptive-link", link("bank.example", "https://bank.example.thief.test/" + "a1" * 20)),
        ("deceptive-link", link("bank.example", "https://bank.example@click.thief.test/")),
        ("deceptive-link", link("www.bank.example", "http://192.0.2.1/" + "a1" * 20)),
        ("deceptive-link", link("https://photos.zip", "https://thief.test/a")),
        ("deceptive-link", link("www.bank.md", "https://thief.test/a")),
        ("deceptive-link", link("bank.com.py", "https://thief.test/a")),
        ("deceptive-link", link("bank.pl", "https://thief.test/a")),
        ("diverted-reply", letter("bob@gmail.com", reply_to="rob+bob@gmail.com")),
        ("diverted-reply", letter("bob@gmail.com", reply_to="bob@outlook.com")),
        ("diverted-reply", letter("bob@outlook.com", reply_to="b.ob@outlook.com")),
        ("look-alike-domain", letter("service@paypal.top", **PASS)),
        ("risky-attachment", attached("invoice.pdf.EXE")),
        ("risky-attachment", attached("statement.html")),
    ],
)
def test_tricks_are_named_with_no_training(library, code, raw):
    (row,) = library.rows(receive(library, [raw]))
    for score in (row, library.classify(raw), library.explain(raw), library.explain(row.id)):
        assert score.warnings == (code,)


@pytest.mark.parametrize(
    "raw",
    [
        mailbag.message(authentication_results="mx; dkim=fail header.d=example.org"),
        mailbag.message("Café ☀️ Привет, 10 kΩ 👨‍👩‍👧 Ⓜ️"),
        mailbag.message("ＪＲ東日本からのお知らせ"),
        mailbag.message(reply_to="help@desk.example"),
        mailbag.message(reply_to="ana@gmail.com", **POST),
        letter("ana@gmail.com", reply_to="ana@gmail.com"),
        letter("Ana via Docs <share@docs.example>", reply_to="ana@gmail.com"),
        letter("bob@gmail.com", reply_to="bob+club@gmail.com"),
        letter("bob.ray@googlemail.com", reply_to="BobRay@gmail.com"),
        letter("bob@me.com", reply_to="bob@icloud.com"),
        letter("noreply@mail.amazon.jobs", **PASS),
        link("photos.zip", "https://files.example/a"),
        link("train.py", "https://files.example/a"),
        link("Backup.tar.gz", "http://192.0.2.1/a"),
        link("data.json", "https://files.example/a"),
        letter("shop@amazon.de"),
        letter("shop@amazon.co.uk"),
        link("shop.example", "https://u1.mailer.example/ls/" + "a1" * 20),
        link("shop.example", "https://mailer.example/?to=shop.example"),
        link("example.org", "https://mailer.example/a", **PASS),
        link("Read it at shop.example", "https://mailer.example/a"),
        attached("report.pdf"),
        attached("ATT00001.htm"),
    ],
)
def test_honest_habits_get_no_warning(library, raw):
    assert library.classify(raw).warnings == ()


def test_every_warning_has_a_sentence():
    assert set(WARNINGS) == set(get_args(WarningCode))


@pytest.fixture(scope="module")
def acquainted():
    with Library(None) as library:
        checked = [b"Authentication-Results: mx; dmarc=pass\n" + raw for raw in mailbag.ham(15)]
        letters = [letter(ANA, hour=hour, **PASS) for hour in range(3)]
        others = [letter("Support <a@desk.example>"), letter("Tom <tom@post.example>")]
        teach(library, mailbag.spam(20), mailbag.ham(15, 15) + checked + letters + others)
        sent = letter("me@example.net", to="Cy Young <cy@firm.example>", message_id="<mine@a>")
        receive(library, [sent], role="sent")
        yield library


def stored(library, raw):
    """Its row, which the views must agree with."""
    (row,) = library.rows(receive(library, [raw]))
    assert row.id in library.ids(row.verdict)
    assert (row.id in library.ids(search="has:warning")) == bool(row.warnings)
    return row


@pytest.mark.parametrize(
    ("sender", "headers", "code"),
    [
        (ANA, PASS, None),
        (ANA, FAIL, "forged-sender"),
        (ANA, NONE, "forged-sender"),
        (ANA, NONE | POST, None),
        ('"LOPEZ, Ana" <boss77@gmail.com>', PASS, "known-name"),
        ('"ana@northbank.example" <x@thief.test>', PASS, "known-name"),
        ("Cy Young <cy@thief.test>", PASS, "known-name"),
        ("Ana López <a.lopez@northbank.example>", PASS, None),
        ("Ana López <ana@home.example>", PASS | POST, None),
        ("Ana López <ana@home.example>", PASS | {"in_reply_to": "<mine@a>"}, None),
        ("Support <a@else.example>", PASS, None),
        ("Tom <tom@else.example>", PASS, None),
        ("a@n0rthbank.example", PASS, "look-alike-domain"),
        ("a@nоrthbаnk.example", PASS, "look-alike-domain"),  # Cyrillic letters
        ("a@northbnak.example", PASS, "look-alike-domain"),
        ("a@northbanks.example", PASS, "look-alike-domain"),
        ("a@northbank-secure.test", PASS, "look-alike-domain"),
        ("a@northbank.example.thief.test", PASS, "look-alike-domain"),
        ("a@northbank.top", PASS, "look-alike-domain"),
        ("a@firrn.example", PASS, "look-alike-domain"),
        ("a@northbank.de", PASS, None),
        ("a@southbank.example", PASS, None),
    ],
)
def test_someone_who_poses_as_a_contact_is_never_ham(acquainted, sender, headers, code):
    row = stored(acquainted, letter(sender, hour=9, message_id=f"<{headers}>", **headers))
    assert row.log_odds < acquainted.thresholds().ham
    expected = ((code,), "unsure", "impersonation") if code else ((), "ham", None)
    assert (row.warnings, row.verdict, row.held) == expected


@pytest.mark.parametrize(
    ("sender", "headers", "held"),
    [
        ("a@new.test", {"in_reply_to": "<mine@a>"}, "reply"),
        ("a@new.test", {"references": "<first@a> <mine@a>"}, "reply"),
        ("a@new.test", {"in_reply_to": "<other@a>"}, None),
        ("a@new.test", FAIL | {"in_reply_to": "<mine@a>"}, None),
        ("cy@firm.example", PASS, "correspondent"),
        ("cy@firm.example", NONE, None),
    ],
)
def test_replies_and_correspondents_are_never_spam_by_score(acquainted, sender, headers, held):
    row = stored(acquainted, letter(sender, PITCH, message_id=f"<{headers}>", **headers))
    assert row.log_odds > acquainted.thresholds().spam
    assert (row.verdict, row.held) == ("unsure" if held else "spam", held)


def test_who_is_known_follows_the_labels(library):
    real, impostor = receive(library, [letter(ANA), letter("Ana López <x@thief.test>")])

    def is_warned_of():
        return bool(library.rows([impostor])[0].warnings)

    assert not is_warned_of()
    library.mark([real], "ham")
    assert is_warned_of()
    library.undo()
    assert not is_warned_of()
    library.mark([real, impostor], "ham")
    assert not is_warned_of()


def test_the_views_follow_a_label_when_another_process_rescores_first(library):
    real, impostor = receive(library, [letter(ANA), letter("Ana López <x@thief.test>")])
    assert impostor not in library.ids(search="has:warning")
    library.mark([real], "ham")
    with Library(library.path) as other:
        other.rescore()
    assert not library.stats().updating
    assert impostor in library.ids(search="has:warning")


ODD = [
    *'@.-<>"()[]:/\\;= \0é\u202eİß。',
    "xn--",
    "xn--a",
    "gmail.com",
    "northbank",
    "http://",
    "d=",
]
VALUES = st.lists(st.sampled_from(ODD), max_size=10).map("".join)


@settings(max_examples=150)
@given(VALUES, VALUES, VALUES)
def test_any_sender_and_link_can_be_judged(acquainted, name, domain, other):
    names = ("reply_to", "received", "dkim_signature", "list_post", "in_reply_to")
    raw = link(
        f"{other}.example",
        f"http://{domain}",
        sender=f"{name} <a@{domain}>",
        authentication_results=f"{name}; dkim=pass header.d={other}",
        **dict.fromkeys(names, other),
    )
    assert acquainted.explain(raw).warnings == acquainted.classify(raw).warnings


def test_limits_that_are_worked_out_in_steps_agree_with_each_row(acquainted, monkeypatch):
    monkeypatch.setattr(limit_table, "_SENDERS_A_STEP", 3)
    monkeypatch.setattr(limit_table, "_LIMITED_A_STEP", 2)
    senders = ["a@n0rthbank.example", "Cy Young <cy@thief.test>", "a@new.test", "cy@firm.example"]
    mail = [
        letter(sender, PITCH, hour=20, message_id=f"<{sender} {parent}>", in_reply_to=parent)
        for sender in senders
        for parent in ("<mine@a>", "<other@a>")
    ]
    ids = receive(acquainted, mail)
    acquainted.mark(ids[:1], "spam")
    acquainted.undo()
    acquainted.rescore()
    rows = acquainted.rows(ids)
    assert {row.verdict for row in rows} == {"spam", "unsure"}
    for row in rows:
        assert row.id in acquainted.ids(row.verdict)
        assert (row.id in acquainted.ids(search="has:warning")) == bool(row.warnings)


def test_the_views_follow_a_label_that_makes_a_sender_known(library):
    real, fake = receive(library, [letter(ANA, **PASS), letter("a@n0rthbank.example", hour=1)])
    assert not len(library.ids(search="has:warning"))
    library.mark([real], "ham")
    assert [row.id for row in library.messages(search="has:warning")] == [fake]
    library.undo()
    library.rescore()
    assert not len(library.ids(search="has:warning"))
