import base64

import pytest

from nbcore.sources import role_of
from tests.nbcore.sources.making import emlx, mail, mailbox, read, reasons, roles, wanted, write

RECEIVED = "Received: from elsewhere\n"


@pytest.fixture
def marked(tmp_path):
    def read_marked(headers, **options):
        return read(write(tmp_path, {"box": mailbox(mail("one", headers=headers), **options)}))

    return read_marked


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("Junk E-mail", "junk"),
        ("INBOX.Spam", "junk"),
        ("[Gmail]/Spam", "junk"),
        ("Courrier inde\u0301sirable", "junk"),
        ("&BCEEPwQwBDw-", "junk"),
        ("迷惑メール", "junk"),
        ("İstenmeyen", "junk"),
        ("Junk-1", "junk"),
        ("Junk/2024", "junk"),
        ("Junk/Not spam", "other"),
        ("Spam/False positives", "other"),
        ("Spam reports", "other"),
        ("Not Junk", "other"),
        ("R&Dept-2", "other"),
        ("Inbox/Work", "other"),
        ("Entw&APw-rfe", "drafts"),
        ("Sent/Clients", "sent"),
        ("Éléments supprimés", "trash"),
        ("Posteingang", "inbox"),
    ],
)
def test_folder_roles(name, role):
    assert role_of(name) == role


@pytest.mark.parametrize(
    ("headers", "flag"),
    [
        ("X-Mozilla-Status: 0001\n", None),
        ("X-Mozilla-Status: 0003\n", "ham"),
        ("X-Mozilla-Status: 0005\n", "ham"),
        ("X-Mozilla-Status: 0001\nX-Mozilla-Keys: nonjunk    \n", "ham"),
        ("X-Mozilla-Status: 0005\nX-Mozilla-Keys: junk\n", None),
        ("X-Mozilla-Status: zzzz\n", None),
        ("X-Status: A\n", "ham"),
        ("X-Status: Approved\n", None),
        ("X-Keywords: $NotJunk\n", "ham"),
        ("X-Evolution: 0000001a-0018\n", "ham"),
        ("X-Gmail-Labels: Inbox,Starred\n", "ham"),
        ("X-Gmail-Labels: Posteingang,Markiert\n", "ham"),
        ("X-Gmail-Labels: Important,Opened\n", None),
        # The rest were written by the sender.
        (f"X-Mozilla-Status: 0000\n{RECEIVED}X-Mozilla-Status: 0002\nX-Status: A\n", None),
        (f"X-Gmail-Labels: Inbox\n{RECEIVED}X-Mozilla-Status: 0002\n", None),
        (f"{RECEIVED}X-Gmail-Labels: Starred\n", None),
    ],
)
def test_marks_in_headers(marked, headers, flag):
    assert [found.flag for found in marked(headers)] == [flag]


@pytest.mark.parametrize(
    "headers",
    [
        "X-Mozilla-Status: 0009\n",
        "X-Mozilla-Status: 0001\nX-Mozilla-Status2: 00200000\n",
        "X-Status: D\n",
    ],
)
def test_deleted_messages_are_left_out(marked, headers):
    assert reasons(marked(headers)) == ["deleted in the mail program"]


@pytest.mark.parametrize(
    ("headers", "role", "flag"),
    [
        (f"{RECEIVED}X-Status: A\n", "other", None),
        (f"{RECEIVED}X-Keywords: $NotJunk\n", "other", None),
        (f"{RECEIVED}X-Evolution: 0000001a-0018\n", "other", None),
        (f"X-Mozilla-Status: 0001\n{RECEIVED}X-Mozilla-Keys: nonjunk\n", "other", None),
        (f"X-Note: x-status\n{RECEIVED}X-Status: F\n", "other", None),
        (f"X-Status: A\n{RECEIVED}", "junk", "ham"),
        (f"X-Mozilla-Status: 0003\n{RECEIVED}", "junk", "ham"),
        (f"{RECEIVED}X-Status: \n", "junk", None),
    ],
)
def test_a_mark_that_the_sender_could_write_wins_no_ham_in_junk(tmp_path, headers, role, flag):
    (found,) = read(write(tmp_path, {"Junk": mailbox(mail("one", headers=headers))}))
    assert (found.role, found.flag) == (role, flag)


def test_marks_quoted_in_a_body_mean_nothing(tmp_path):
    write(tmp_path, {"box": mailbox(mail("one", "X-Mozilla-Status: 0009\n"))})
    assert roles(read(tmp_path)) == {"one": "other"}


def test_a_download_of_headers_only_is_partial(marked):
    assert marked("X-Mozilla-Status: 0400\n")[0].partial


@pytest.mark.parametrize(
    ("labels", "role"),
    [
        ("Opened,\n Spam", "junk"),
        ("Спам,Непрочитанные", "junk"),
        (f"=?UTF-8?B?{base64.b64encode('迷惑メール,未読'.encode()).decode()}?=", "junk"),
        ("=?UTF-8?Q?Ouvert,Messages_envoy?=\n =?UTF-8?Q?=C3=A9s?=", "sent"),
        ('"Ham,Spam,Eggs",Inbox', "inbox"),
        ("Work/Spam,Junk", "other"),
        ("Entwurf", "drafts"),
    ],
)
def test_gmail_labels(marked, labels, role):
    separator = b"From 17@xxx Mon Mar 02 09:00:00 +0000 2026\n"
    items = marked(f"{RECEIVED}X-Gmail-Labels: {labels}\n", separator=separator)
    assert roles(items) == {"one": role}


def test_apple_flags(tmp_path):
    flags = {"read": 1 | 1 << 25, "deleted": 2, "answered": 4, "flagged": 16, "draft": 64}
    files = {f"{name}.emlx": emlx(mail(name), bits) for name, bits in flags.items()}
    items = read(write(tmp_path, files))
    assert wanted(items) == {"answered", "flagged"}
    assert roles(items)["draft"] == "drafts"
    assert reasons(items) == ["deleted in the mail program"]


@pytest.mark.parametrize("count", [None, 20, 9000])
def test_an_emlx_gives_its_whole_message_whatever_its_count(tmp_path, count):
    message = mail("one", 'Grüße\n<?xml version="1.0"?>\n<plist>quoted</plist>\n')
    (found,) = read(write(tmp_path, {"7.partial.emlx": emlx(message, count=count)}))
    assert (found.raw, found.partial) == (message, True)
