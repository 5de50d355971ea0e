import bz2
import gzip
import lzma
import random
import tracemalloc

import pytest

from nbcore.results import Skipped
from nbcore.sources import find_folders, read_ahead, read_stream, splitter
from tests.nbcore.sources.making import (
    ARRIVED,
    MULTIPART,
    SEPARATOR,
    by_subject,
    delivered,
    mail,
    mailbox,
    read,
    reasons,
    subjects,
)

ONE, TWO, THREE = mail("one"), mail("two"), mail("three")
BOTH = mailbox(ONE, TWO)


@pytest.fixture
def box(tmp_path):
    def read_box(data):
        (tmp_path / "box").write_bytes(data)
        return read(tmp_path / "box")

    return read_box


@pytest.mark.parametrize(
    "line",
    [
        "From - Mon Mar 02 09:00:00 2026",
        "From 1790000000000000001@xxx Mon Mar 02 09:00:00 +0000 2026",
        "From ???@??? Mon Mar 02 09:00:00 2026",
        "From MAILER-DAEMON  Mon Mar  2 09:00 CET 2026 remote from host",
        'From "ana b"@example.org Mon Mar  2 09:00:00 2026',
        "From ana@example.org Mon, 2 Mar 2026 09:00:00 +0000",
        "From ana@example.org 2026-03-02T09:00:00Z",
        "From ana@example.org lun. mars  2 09:00:00 2026",
        "From  Mon Mar  2 09:00:00 2026",
        "From ana@example.org",
        "From - ",
        "From ",
    ],
)
def test_separator_styles(box, line):
    items = box(mailbox(ONE, TWO, separator=line.encode() + b"\n"))
    assert [message.raw for message in items] == [ONE, TWO]


@pytest.mark.parametrize(
    "data",
    [
        BOTH.replace(b"\n", b"\r\n"),
        BOTH.replace(b"\n", b"\r"),
        BOTH.replace(b"\n", b"\r", 3).replace(b"\r", b"\r\n"),
        b"\xef\xbb\xbf" + BOTH,
        b"\xef\xbb\xbf" + mailbox(ONE) + b"\xef\xbb\xbf" + mailbox(TWO),
        b"\n\n" + BOTH,
        b"\0" * 500 + BOTH,
        BOTH.decode().encode("utf-16"),
        SEPARATOR + ONE + SEPARATOR + TWO,
        SEPARATOR + mailbox(ONE) + SEPARATOR + mailbox(TWO),
        mailbox(b"\n" + ONE, b"\n" + TWO),
        gzip.compress(mailbox(ONE)) + gzip.compress(mailbox(TWO)),
        bz2.compress(BOTH),
        lzma.compress(BOTH),
        mailbox(mail("DON'T DELETE THIS MESSAGE -- FOLDER INTERNAL DATA", "", "X-IMAP: 1 2\n"))
        + BOTH,
    ],
    ids=lambda data: repr(data[:12]),
)
def test_ways_of_saving_give_the_same_messages(box, data):
    assert [message.raw.replace(b"\r", b"").strip() for message in box(data)] == [
        ONE.strip(),
        TWO.strip(),
    ]


def test_text_before_the_first_message_is_reported(box):
    items = box(b"the end of a lost message\n" + BOTH)
    assert (subjects(items), reasons(items)) == (["one", "two"], ["not mail"])


def test_the_first_separator_may_be_missing(tmp_path):
    (tmp_path / "a.mbox").write_bytes(BOTH.removeprefix(SEPARATOR))
    assert subjects(read(tmp_path)) == ["one", "two"]


@pytest.mark.parametrize(
    "body",
    [
        "From here we walk.\n",
        "From Monday 09:00 until 2027 we open late.\nNote: ring first\n",
        "From the minutes:\nDate: Monday\nSubject: budget\n",
        "From ana@example.org\nwith love\n",
        "From ana@example.org Mon Mar  2 09:00:00 2026\nis what the log said.\n",
    ],
)
def test_sentences_are_not_separators(box, body):
    first = mail("one", f"Hi\n\n{body}")
    assert [message.raw for message in box(mailbox(first, TWO))] == [first, TWO]


def test_one_level_of_escape_is_removed(box):
    message, _ = box(mailbox(mail("one", ">From a\n>>From b\n> From c\nx >From d\n"), TWO))
    assert message.raw == mail("one", "From a\n>From b\n> From c\nx >From d\n")


def test_a_right_content_length_protects_a_quoted_message(box):
    body = ">From a\n\n" + mailbox(THREE).decode()
    counted = mail("one", body, f"Content-Length: {len(body)}\n")
    assert [each.raw for each in box(mailbox(counted, TWO, counted))] == [counted, TWO, counted]


@pytest.mark.parametrize("covered", [1, 2, 3])
def test_no_content_length_covers_delivered_mail(box, covered):
    later = [delivered(number) for number in range(3)]
    length = len(b"Buy.\n\n" + mailbox(*later[:covered])) - 1
    spam = delivered("spam", "Buy.\n", forged=f"Content-Length: {length}\n")
    assert [each.raw for each in box(mailbox(spam, *later))] == [spam, *later]


@pytest.mark.parametrize("length", ["0", "3", "40", "90", "9000", "-5", "9" * 5000, "x"])
def test_a_wrong_content_length_loses_nothing(box, length):
    first = mail("one", headers=f"Content-Length: {length}\n")
    assert subjects(box(mailbox(first, TWO, THREE))) == ["one", "two", "three"]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_one_quoted_message_inside_an_open_part_stays_there(box, line_end):
    body = f"--cut\n\n{mailbox(THREE).decode()}--cut\n\nmore\n--cut--\n"
    data = mailbox(mail("one", body, MULTIPART), TWO).replace(b"\n", line_end)
    assert subjects(box(data)) == ["one", "two"]


@pytest.mark.parametrize("boundary", ["---Original Message-----", "---Original Message---"])
@pytest.mark.parametrize("ending", ["Earlier words.\n", ""])
def test_an_open_boundary_swallows_none_of_the_replies_that_quote_it(box, boundary, ending):
    header = f'Content-Type: multipart/mixed; boundary="{boundary}"\n'
    spam = delivered("spam", f"--{boundary}\n\nBuy\n", forged=header)
    replies = [delivered(n, f"Yes.\n\n-----Original Message-----\n{ending}") for n in range(40)]
    assert [each.raw for each in box(mailbox(spam, *replies))] == [spam, *replies]


def test_mail_without_received_lines_is_not_swallowed_either(box):
    opening, closing = mail("open", "--cut\n\nBuy\n", MULTIPART), mail("close", "--cut--\n")
    assert subjects(box(mailbox(opening, ONE, closing))) == ["open", "one", "close"]
    later = mailbox(closing, separator=SEPARATOR.replace(b"09:00", b"09:01"))
    assert subjects(box(mailbox(opening) + later)) == ["open", "close"]


@pytest.mark.parametrize(
    ("line", "arrived"),
    [
        ("From - Mon Mar 02 09:00:00 2026\r", ARRIVED),
        ("From 17@xxx Mon Mar 02 10:00:00 +0100 2026", ARRIVED),
        ("From a@example.org Mon Mar  2 08:00 2026 -0100", ARRIVED),
        ('From "a Mon Jan  5 00:00:00 2037"@example.org Mon Mar  2 09:00:00 2026', ARRIVED),
        ("From MAILER-DAEMON Thu Jan  1 00:00:00 1970", None),
        ("From a@example.org Mon Feb 31 09:00:00 2026", None),
        ("From - ", None),
    ],
)
def test_the_separator_gives_the_time_of_arrival(box, line, arrived):
    items = box(mailbox(ONE, TWO, separator=line.encode() + b"\n"))
    assert [each.arrived for each in items] == [arrived, arrived]


@pytest.mark.parametrize("declared", ['"cut"', "cut", '"cutlery"', '"shortcut"'])
def test_an_unclosed_part_does_not_swallow_its_neighbours(box, declared):
    name = declared.strip('"')
    header = f"Content-Type: multipart/mixed;\n boundary={declared}\n"
    whole = mail("three", f"--{name}\n\nwhole\n--{name}--\n", header)
    data = mailbox(mail("one", "--cut\n\ncut short\n", MULTIPART), TWO, whole)
    assert subjects(box(data)) == ["one", "two", "three"]


def test_a_message_cut_in_mid_line_does_not_swallow_the_next(box):
    assert subjects(box(SEPARATOR + mail("one", "cut sho") + mailbox(TWO))) == ["one", "two"]


def test_a_neighbour_with_wrecked_headers_is_a_message_of_its_own(box):
    first, _, last = box(mailbox(ONE, b"\x00\x01\x02 wreckage\n", TWO))
    assert (first.raw, last.raw) == (ONE, TWO)


def test_a_message_that_is_still_being_written_is_partial_and_is_read_again(tmp_path):
    path, data = tmp_path / "box", mailbox(ONE, mail("two", "word\n" * 60))
    for cut in range(len(mailbox(ONE)) + len(SEPARATOR) + 1, len(data) - 3, 7):
        path.write_bytes(data[:cut])
        (folder,), _ = find_folders([path])
        first, last = folder.read()
        assert (first.raw, first.partial) == (ONE, False)
        if isinstance(last, Skipped):
            assert b"\n\n" not in data[len(mailbox(ONE)) : cut]
            last = first
        else:
            assert last.partial or data[:cut].endswith(b"\n\n")
        path.write_bytes(data)
        assert by_subject(folder.read(last.bookmark))["two"].raw.count(b"word") == 60


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: data.replace(b"\n", b"\r")])
def test_a_bookmark_goes_on_after_its_message(tmp_path, pack):
    path = tmp_path / "box"
    path.write_bytes(pack(BOTH))
    (folder,), _ = find_folders([path])
    first, last = folder.read()
    assert list(folder.read(last.bookmark)) == []
    path.write_bytes(pack(mailbox(ONE, TWO, THREE)))
    assert subjects(folder.read(first.bookmark)) == ["two", "three"]
    assert [message.source for message in folder.read(last.bookmark)] == [f"{path}#3"]
    path.write_bytes(pack(mailbox(TWO, mail("six"), THREE)))  # compacted
    assert subjects(folder.read(last.bookmark)) == ["two", "six", "three"]


def test_a_bookmark_no_longer_fits_once_earlier_flags_have_changed(tmp_path):
    path = tmp_path / "box"
    data = mailbox(*(mail(n, "word\n" * 30_000, "X-Mozilla-Status: 0000\n") for n in range(9)))
    path.write_bytes(data)
    (folder,), _ = find_folders([path])
    *_, last = folder.read()
    path.write_bytes(data + mailbox(ONE))
    assert folder.resumes(last.bookmark)
    for at in (data.index(b": 0000"), data.rindex(b": 0000")):
        path.write_bytes(data[:at] + b": 0004" + data[at + 6 :] + mailbox(ONE))
        assert not folder.resumes(last.bookmark)


def test_a_gzip_that_is_cut_short_keeps_what_came_before(box):
    chance = random.Random(0)
    data = gzip.compress(mailbox(*(mail(n, chance.randbytes(50).hex() + "\n") for n in range(100))))
    items = box(data[: len(data) // 2])
    assert subjects(items)[:40] == [str(number) for number in range(40)]
    assert reasons(items) == ["cannot be read: it is damaged or cut short"]


def test_an_oversized_message_is_skipped_in_little_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(splitter, "MAX_MESSAGE_BYTES", 1_000_000)
    path = tmp_path / "box"
    path.write_bytes(mailbox(ONE, mail("huge", "x" * 30_000_000 + "\n"), *[TWO * 100] * 3000))
    (folder,), _ = find_folders([path])
    tracemalloc.start()
    skipped = [item for item in folder.read() if reasons([item])]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [skip.source for skip in skipped] == [f"{path}#2"]
    assert folder.count() == 3001
    assert peak < 4_000_000


@pytest.mark.parametrize("chunk", [61, 4096])
def test_any_bodies_survive_a_round_trip_however_the_file_is_chunked(box, monkeypatch, chunk):
    for module in (splitter, read_ahead):
        monkeypatch.setattr(module, "CHUNK_BYTES", chunk)
    chance = random.Random(chunk)
    lines = ["From me\n", ">From you\n", "\n", "--cut\n", "words\n", SEPARATOR.decode(), "To: a\n"]
    messages = [mail(n, "".join(chance.choices(lines, k=n % 30)) + "end\n") for n in range(300)]
    escaped = [
        m.replace(b"\n>From ", b"\n>>From ").replace(b"\nFrom ", b"\n>From ") for m in messages
    ]
    items = box(mailbox(*escaped))
    assert [message.raw for message in items] == messages
    assert sum(message.size for message in items) == len(mailbox(*escaped))


def test_standard_input_is_one_message_or_a_mailbox():
    assert subjects(read_stream(BOTH)) == ["one", "two"]
    assert [message.raw for message in read_stream(SEPARATOR + ONE)] == [ONE]
    assert [message.raw for message in read_stream(b"just words")] == [b"just words"]
    assert reasons(read_stream(b"")) == ["cannot be read: it is empty"]
