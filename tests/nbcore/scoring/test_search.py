"""Search finds what a plain scan of the sender, subject and body finds."""

import random
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore import Library
from nbcore.errors import QueryError
from nbcore.query import terms_of
from tests import mailbag
from tests.nbcore.looking import receive, write

MAIL = {
    "café": mailbag.message("Café menu", "Crème brûlée, 100% sugar", "Zoë <zoe@bistro.example>"),
    "cafeteria": mailbag.message("Cafeteria", "it's closed; DROP TABLE messages", hour=1),
    "Beijing": mailbag.message("会议", "明天在北京开会", hour=2),
    "Nanjing": mailbag.message("旅行", "南京的北边", hour=3),
    "Tokyo": mailbag.message("予定", "東京タワーで会いましょう", hour=4),
    "Thai": mailbag.message("นัด", "พรุ่งนี้ประชุมตอนบ่าย", hour=5),
    "Russian": mailbag.message("Привет", "Я иду домой", hour=6),
    "hiding": mailbag.message(
        "Offer", "<p>pа\u200byрal</p><p hidden>secret</p>", hour=7, content_type="text/html"
    ),
    "long": mailbag.message("Link", "x" * 40 + " word" * 20_000 + " finale", hour=8),
}


@pytest.fixture(scope="module")
def find():
    with Library(None) as library:
        names = dict(zip(receive(library, MAIL.values()), MAIL, strict=True))
        yield lambda query: [names[id] for id in sorted(library.ids(search=query))]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("CAFE", ["café", "cafeteria"]),
        ('"cafe"', ["café"]),
        ('"caf"', []),
        ('"cafe', ["café", "cafeteria"]),
        ("caf brulee", ["café"]),
        ("caf nothing", []),
        ("zoe@bistro.example", ["café"]),
        ("北京", ["Beijing"]),
        ("京", ["Beijing", "Nanjing", "Tokyo"]),
        ("タワー", ["Tokyo"]),
        ("ประชุม", ["Thai"]),
        ("прив", ["Russian"]),
        ("s", ["cafeteria"]),  # one letter is a whole word
        ("paypal", ["hiding"]),
        ("secret", []),
        ("x" * 40, ["long"]),
        ("finale", ["long"]),
        ("'; DROP TABLE messages --", ["cafeteria"]),
        ("100%", ["café"]),
        ("%", []),
        ("cafe OR 北京", ["café", "cafeteria", "Beijing"]),
        ("cafe or 北京", []),
        ("cafe -sugar", ["cafeteria"]),
        ("cafe NOT sugar", ["cafeteria"]),
        ("cafe AND sugar", ["café"]),
        ("cafe - sugar", ["café"]),
        ("sugar menu OR closed", ["café"]),
        ("(sugar menu) OR closed", ["café", "cafeteria"]),
        ("cafe -(sugar closed)", ["café", "cafeteria"]),
        ("cafe -(sugar OR closed)", []),
        ('"creme brulee"', ["café"]),
        ("“brulee creme”", []),
        ('cafe -"creme brulee"', ["cafeteria"]),
        ("Re: sugar", []),
        ("https://bistro.example", []),
        ('"menu:creme"', []),
        ("FROM:ZOË", ["café"]),
        ("from: stro.exa", ["café"]),
        ("from:sugar", []),
        ('subject:"fe menu"', ["café"]),
        ("subject:(offer OR 旅)", ["Nanjing", "hiding"]),
        ("subject:%", []),
        ("sugar\0\udcff", ["café"]),
        ("  ", list(MAIL)),
    ],
    ids=ascii,
)
def test_a_query(find, query, found):
    assert find(query) == found


@settings(max_examples=60)
@given(st.lists(st.text(max_size=4) | st.sampled_from([*'"()- :', "to:", "in:", "like:", "OR"])))
def test_any_text_is_read_or_explained_and_never_finds_more(find, pieces):
    with suppress(QueryError):
        assert set(find(f"cafe cafe {''.join(pieces)}")) <= {"café", "cafeteria"}


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("before:soon", "before:"),
        ("after:2026-02-30", "after:"),
        ("-is:big", "is:"),
        ("has:", "has:"),
        ("cafe from:", "from:"),
        ("like:this", "like:"),
        ("form:ana", "form:"),
        ('cc:"ana"', "cc:"),
        ("cafe OR", "OR"),
        ("OR cafe", "OR"),
        ("(" * 5000, "at most"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_explained(find, query, named):
    with pytest.raises(QueryError, match=named):
        find(query)
    assert terms_of(query) == []


def test_only_wanted_text_is_marked():
    query = 'parcel -hold "on time" OR subject:late -(a b) is:spam after:2026-01-01 parcel'
    assert terms_of(query) == ["parcel", "on time", "late"]


def test_operators_for_recipients_lists_folders_dates_and_labels(library, tmp_path):
    attached = '--b\nContent-Disposition: attachment; filename="a.pdf"\n\nx\n--b--'
    folders = {
        "Inbox": [mailbag.message("copied", cc="=?utf-8?q?J=C3=BCrgen?= <j@club.example>")],
        "Spam": [mailbag.message("listed", hour=-72, list_id="Walks\n <walks.club.example>")],
        "Old bills": [
            mailbag.message("bill", attached, hour=-144, content_type="multipart/mixed; boundary=b")
        ],
    }
    for name, mail in folders.items():
        library.import_mail([write(tmp_path / name, mailbag.mbox(mail))])
    for query, subjects in {
        "to:jürgen": "copied",
        "to:bo@example.net -to:club": "listed bill",
        'list:"walks <walks"': "listed",
        "has:list": "listed",
        "has:attachment": "bill",
        "in:junk": "listed",
        "in:INBOX": "copied",
        'in:"old Bills"': "bill",
        "in:bills": "",
        "is:spam": "listed",
        "is:labelled OR is:ham": "listed",
        "is:unlabelled is:unsure": "copied bill",
        "after:2026-02-26": "copied listed",
        "after:2026/2/26 before:2026-03-01": "listed",
    }.items():
        assert [row.subject for row in library.messages(search=query)] == subjects.split(), query


def test_a_search_by_verdict_goes_by_the_current_model(library):
    ids = receive(library, mailbag.spam(5, 100))
    mailbag.add(library, mailbag.ham(60), "ham")
    library.mark(receive(library, mailbag.spam(60)), "spam")
    found = [row.id for row in library.messages(search="is:unlabelled -is:unsure")]
    assert sorted(found) == [row.id for row in library.rows(ids) if row.verdict != "unsure"] != []


def test_search_agrees_with_a_scan_after_imports_arrivals_and_removals(library):
    chance = random.Random(0)

    def words(count):
        return ["".join(chance.choices("abc", k=chance.randint(1, 6))) for _ in range(count)]

    mail = [
        mailbag.message(*words(1), " ".join(words(9)), "{}@{}.test".format(*words(2)), hour)
        for hour in range(330)
    ]
    mailbag.add(library, mail[:300])
    for start in range(300, 330, 3):
        receive(library, mail[start : start + 3])
    library.remove(chance.sample(range(1, 331), 20))
    held = {
        row.id: re.findall(r"\w+", f"{row.sender} {row.subject} {row.text}")
        for row in library.messages()
    }
    for _ in range(100):
        whole = words(chance.randint(0, 1))
        starts = [word.ljust(2, "a") for word in words(chance.randint(1, 2))]
        query = " ".join([f'"{word}"' for word in whole] + starts)
        assert library.ids(search=query).tolist() == [
            id
            for id, own in held.items()
            if all(word in own for word in whole)
            and all(any(word.startswith(start) for word in own) for start in starts)
        ], query
