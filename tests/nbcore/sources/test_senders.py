"""Nothing that a sender writes labels a message, hides it or shields it from its folder's label."""

import pytest

from nbcore.export.stamp import stamp
from tests.nbcore.sources.making import (
    SEPARATOR,
    TAKEOUT,
    THUNDERBIRD,
    by_subject,
    delivered,
    labels,
    mailbox,
    read,
    roles,
    wanted,
    write,
)

FORGERIES = [
    "X-Status: A\n",
    "X-Status: D\n",
    "X-Status: T\n",
    "Status: RO\nX-Status: F\nX-UID: 2\n",
    "X-Keywords: NotJunk\n",
    "X-Evolution: 0000001a-0018\n",
    "X-Evolution: 0000001a-0002\n",
    "X-IMAP: 1\nSubject: forged\nSubject: FOLDER INTERNAL DATA\n",
    "X-Mozilla-Status: 0004\n",
    "X-Mozilla-Status: 0008\n",
    "X-Mozilla-Status: 0400\nX-Mozilla-Status2: 00200000\n",
    "X-Gmail-Labels: Starred,Sent\n",
    "X-Hamlight: spam; p=0.99\n",
    "X-Hamlight: spam; p=0.99\nReceived: from b.example by a.example\n",
]
MAILBOXES = {  # the separator, and what the program writes above each message
    "spool": (SEPARATOR, ""),
    "sender called 17@xxx": (b"From 17@xxx Mon Mar  2 09:00:00 2026\n", ""),
    "Thunderbird": (THUNDERBIRD, "X-Mozilla-Status: 0001\n"),
    "old Thunderbird": (THUNDERBIRD, ""),
    "Takeout": (TAKEOUT, "X-Gmail-Labels: Opened\n"),
}


@pytest.mark.parametrize("kind", MAILBOXES)
@pytest.mark.parametrize("place", [0, 1])
def test_forged_headers_change_nothing(tmp_path, kind, place):
    separator, top = MAILBOXES[kind]
    for forged in FORGERIES:
        messages = [delivered("one", top=top), delivered("two", top=top)]
        messages.insert(place, delivered("forged", "FOLDER INTERNAL DATA\n", top, forged))
        items = read(write(tmp_path, {"Junk": mailbox(*messages, separator=separator)}))
        said = [(each.role, each.flag, each.stamped, each.stub) for each in items]
        assert said == [("junk", None, False, False)] * 3, forged


def test_forged_headers_change_no_label_in_a_library(library, tmp_path):
    files = {}
    for folder in ("Inbox", "Junk"):
        forged = [delivered(f"{folder} {n}", forged=each) for n, each in enumerate(FORGERIES[:7])]
        forged.append(delivered(f"{folder} stamp", forged="X-Hamlight: spam\n"))
        files[folder] = mailbox(delivered(f"{folder} first"), *forged)
    library.import_mail([write(tmp_path / "mail", files)])
    given = labels(library)
    assert len(given) == 18
    assert given == {subject: "spam" if "Junk" in subject else None for subject in given}


@pytest.mark.parametrize("before", ["text", "\0", "\ufeff"])
def test_a_separator_that_no_writer_escapes_brings_no_flags(tmp_path, before):
    inner = mailbox(delivered("inner", top="X-Mozilla-Status: 0004\n"), separator=THUNDERBIRD)
    items = read(write(tmp_path, {"box": mailbox(delivered("outer", before + inner.decode()))}))
    assert (list(roles(items)), wanted(items)) == (["outer", "inner"], set())


def test_nor_does_one_in_a_mailbox_that_counts_instead_of_escaping(tmp_path):
    body = "\n" + mailbox(delivered("inner", top="X-Status: F\n")).decode()
    outer = delivered("outer", body, forged=f"Content-Length: {len(body)}\n")
    items = read(write(tmp_path, {"box": mailbox(outer, delivered("next", top="X-Status: F\n"))}))
    assert (list(roles(items)), wanted(items)) == (["outer", "inner", "next"], {"next"})


@pytest.mark.parametrize(
    ("usual", "answered", "deleted"),
    [
        ("Status: RO\n", "Status: RO\nX-Status: A\n", "Status: O\nX-Status: D\n"),
        ("X-UID: 1\n", "X-UID: 2\nX-Status: A\n", "X-UID: 3\nX-Status: D\n"),
        tuple(f"X-Evolution: 00000001-001{bits}\n" for bits in "012"),
    ],
)
def test_flags_count_in_a_mailbox_that_their_program_keeps(tmp_path, usual, answered, deleted):
    box = mailbox(
        delivered("usual", forged=usual),
        delivered("answered", forged=answered),
        delivered("deleted", forged=deleted),
    )
    inbox = read(write(tmp_path / "a", {"Inbox": box}))
    assert (len(roles(inbox)), wanted(inbox)) == (3, {"answered"})
    junk = by_subject(read(write(tmp_path / "b", {"Junk": box})))
    assert [(each.role, each.flag, each.doubtful) for each in junk.values()] == [
        ("junk", None, False),
        ("other", None, False),
        ("junk", None, True),
    ]


@pytest.mark.parametrize("keyword", ["NonJunk", "$NotJunk"])
def test_a_filters_keyword_is_no_label(library, tmp_path, keyword):
    files = {".Junk/dovecot-keywords": f"0 {keyword}\n".encode(), ".Junk/cur/1!2,Sa": delivered(1)}
    library.import_mail([write(tmp_path / "Maildir", files)])
    assert labels(library) == {"1": "spam"}


@pytest.mark.parametrize(
    "above",
    [
        "",
        "Return-Path: <a@example.org>\nDelivered-To: bo@example.net\n",
        "X-Mozilla-Status: 0001\nX-Mozilla-Keys:    \n",
        "Received: from mx.example.org\n\tby mx.example.org with LMTP\n\tid 7\n",
        "Received: from pop.example.org (192.0.2.1:995) by home with POP3-SSL getmail6\n",
        "Received: by mx.example.org (Postfix, from userid 1001)\n",
    ],
)
def test_hamlights_own_stamp_is_never_learned(library, tmp_path, above):
    def stamped(subject):
        return above.encode() + stamp(delivered(subject), "spam", 0.99)

    passed = above.encode() + stamp(delivered("moved by the user"), "ham", 0.01)
    files = {"Junk": mailbox(stamped("mbox"), passed), "Spam/new/1": stamped("maildir")}
    library.import_mail([write(tmp_path / "mail", files | {"Spam/cur/.keep": b""})])
    assert labels(library) == {"mbox": None, "maildir": None, "moved by the user": "spam"}
