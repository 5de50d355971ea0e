"""Each message is kept once, with every location where it was found."""

import base64

import pytest

from nbcore import Library
from nbcore.sources import RawMessage
from tests import mailbag
from tests.nbcore.looking import counts, receive, write

BODY = "Café at nine?\nFrom then on we talk.\nBring the zebra."
FACTS = {"subject": "Plans", "body": BODY, "message_id": "<1@example.org>"}
WHOLE = mailbag.message(**FACTS)
CUT = WHOLE[: WHOLE.index(b"ng the zebra")]


def variant(**changes):
    return mailbag.message(**FACTS | changes)


@pytest.mark.parametrize(
    "copy",
    [
        WHOLE,
        WHOLE.replace(b"\n", b"\r\n"),
        variant(received="from a by b; Tue, 3 Mar 2026 10:00:00 +0000", x_spam_flag="YES"),
        variant(subject="=?utf-8?q?Plans?="),
        variant(body=base64.b64encode(BODY.encode()).decode(), content_transfer_encoding="base64"),
        variant(content_type="text/plain; charset=latin-1").decode().encode("latin-1"),
    ],
    ids=["same", "line ends", "transport headers", "encoded subject", "base64", "charset"],
)
def test_a_copy_adds_only_its_location(library, tmp_path, copy):
    paths = [write(tmp_path / "a.mbox", mailbag.mbox([WHOLE])), write(tmp_path / "b.eml", copy)]
    summaries = [library.import_mail([path], "spam") for path in paths * 2]
    assert [(each.added, each.duplicates) for each in summaries] == [(1, 0)] + [(0, 1)] * 3
    (id,) = library.ids()
    for location, path in zip(library.locations(id), paths, strict=True):
        assert location.source.startswith(str(path))
    assert [(row.word, row.spam) for row in library.words("zebra")] == [("zebra", 1)]


@pytest.mark.parametrize(
    "change",
    [
        {"message_id": "<2@example.org>"},
        {"sender": "eve@example.org"},
        {"hour": 1},
        {"subject": "Other plans"},
        {"body": BODY + " Or not."},
    ],
    ids=lambda change: next(iter(change)),
)
def test_any_one_difference_makes_another_message(library, change):
    assert mailbag.add(library, [WHOLE, variant(**change), WHOLE]).added == 2


def test_the_whole_message_is_kept_and_its_file_is_left_alone(library, tmp_path):
    path = write(tmp_path / "a.eml", WHOLE.replace(b"\n", b"\r\n"))
    before = path.read_bytes(), path.stat().st_mtime_ns
    library.import_mail([path])
    assert (library.raw(*library.ids()), path.stat().st_mtime_ns) == before


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("step", [1, -1], ids=["partial first", "complete first"])
@pytest.mark.parametrize(
    "partial",
    [
        RawMessage(CUT, "cut.mbox#9", partial=True),
        RawMessage(variant(body="A preview"), "7.partial.emlx", partial=True, stub=True),
        RawMessage(
            variant(body="Truncated!", x_mozilla_status="0400"), "Inbox#1", partial=True, stub=True
        ),
    ],
    ids=["cut short", "Apple Mail", "Thunderbird"],
)
def test_a_complete_copy_replaces_a_partial_one(library, partial, step, together):
    copies = [partial._replace(flag="ham"), RawMessage(WHOLE, "whole.eml")][::step]
    for batch in [copies] if together else [copies[:1], copies[1:]]:
        library.receive(batch)
    library.receive([partial])
    (row,) = library.messages(search="zebra")
    assert library.stats().messages == 1
    assert (library.raw(row.id), row.label) == (WHOLE, "ham")
    assert [each.source for each in library.locations(row.id)] == [each.source for each in copies]
    assert [row.ham for row in library.words("zebra")] == [1]
    assert library.check() == []


@pytest.mark.parametrize(
    "change", [{"body": BODY.replace("zebra", "yak")}, {"message_id": "<2@example.org>"}]
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_message_that_only_looks_cut_short_is_not_taken_for_another(library, change, step):
    mail = [RawMessage(WHOLE, "a.mbox#1"), RawMessage(variant(**change), "a.mbox#2", partial=True)]
    assert len(set(library.receive(mail[::step]))) == 2


def test_a_click_on_a_partial_copy_can_be_undone_once_it_is_complete(library):
    (id,) = receive(library, [CUT], partial=True)
    library.mark([id], "spam")
    assert receive(library, [WHOLE]) == [id]
    library.undo()
    assert counts(library) == (0, 0, [])
    assert library.check() == []


@pytest.mark.parametrize("is_elsewhere", [False, True], ids=["here", "in another process"])
def test_the_views_go_by_the_complete_copy_and_not_by_its_preview(trained, is_elsewhere):
    preview = variant(body=" ".join(mailbag.SPAM_WORDS), content_type="text/html")
    link = '<a href="http://192.0.2.1/">www.bank.example</a>'
    whole = variant(body=f"{' '.join(mailbag.HAM_WORDS)} {link}", content_type="text/html")
    (id,) = receive(trained, [preview], stub=True)
    assert id in trained.current_ids("spam")
    with Library(trained.path) as other:
        assert receive(other if is_elsewhere else trained, [whole]) == [id]
    with Library(trained.path) as reopened:
        for library in (trained, reopened):
            assert id not in library.ids("spam")
            assert id in library.ids(search="has:warning")


def test_removed_mail_comes_back_only_when_the_user_imports_it(library):
    library.mark(receive(library, [WHOLE]), "spam")
    library.remove(library.ids())
    assert counts(library) == (0, 0, [])
    assert receive(library, [WHOLE]) == [None]
    assert library.messages(search="zebra") == []
    assert mailbag.add(library, [WHOLE]).added == 1


def test_removed_mail_does_not_come_back_as_its_partial_copy(library):
    receive(library, [CUT], partial=True)
    library.remove(receive(library, [WHOLE]))
    assert receive(library, [CUT], partial=True) == [None]


def test_a_copy_that_grows_a_little_at_a_time_stays_one_message(library):
    for raw in (WHOLE[:-20], WHOLE[:-10], WHOLE[:-15]):
        assert receive(library, [raw], partial=True) == [1]
    assert library.raw(1) == WHOLE[:-10]


def test_scans_that_differ_only_in_their_attachments_are_all_kept(library):
    def scan(number):
        part = f"--b\nContent-Type: application/pdf\n\npage {number}\n--b--"
        kind = "multipart/mixed; boundary=b"
        return mailbag.message("Scan", f"--b\n\nAttached.\n{part}", content_type=kind)

    assert mailbag.add(library, map(scan, range(20))).added == 20
    assert receive(library, [scan(20)], partial=True) == [21]


def test_marking_a_doctored_copy_leaves_the_original_alone(library):
    links = (f'<a href="https://{host}.example/">Pay</a>' for host in ("bank", "evil"))
    ids = receive(library, [variant(body=link, content_type="text/html") for link in links])
    library.mark(ids[1:], "spam")
    assert library.labels(ids) == [None, "spam"]
