"""Search finds what a plain scan of the sender, subject and body finds."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore import Library
from tests import mailbag
from tests.nbcore.looking import receive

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
        ("cafe OR 北京", []),
        ("sugar\0\udcff", ["café"]),
        ("  ", list(MAIL)),
    ],
    ids=ascii,
)
def test_a_query(find, query, found):
    assert find(query) == found


@settings(max_examples=60)
@given(st.text())
def test_more_text_in_a_query_never_finds_more(find, text):
    assert set(find(f"cafe {text}")) <= {"café", "cafeteria"}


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
