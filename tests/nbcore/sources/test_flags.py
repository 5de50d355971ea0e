import base64

import pytest

from nbcore.sources import role_of
from tests.nbcore.sources.making import (
    RECEIVED,
    TAKEOUT,
    emlx,
    mail,
    mailbox,
    read,
    reasons,
    roles,
    wanted,
    write,
)


@pytest.fixture
def flagged(tmp_path):
    def read_flagged(headers, **options):
        return read(write(tmp_path, {"box": mailbox(mail("one", headers=headers), **options)}))

    return read_flagged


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
        ("X-Mozilla-Status: 0001\nX-Mozilla-Keys: nonjunk    \n", None),
        ("X-Mozilla-Status: 0005\nX-Mozilla-Keys: junk\n", None),
        ("X-Mozilla-Status: zzzz\n", None),
        ("X-Status: A\n", "ham"),
        ("X-Status: Approved\n", None),
        ("X-Keywords: $NotJunk\n", None),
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
def test_flags_in_headers(flagged, headers, flag):
    assert [message.flag for message in flagged(headers)] == [flag]


@pytest.mark.parametrize(
    "headers",
    [
        "X-Mozilla-Status: 0009\n",
        "X-Mozilla-Status: 0001\nX-Mozilla-Status2: 00200000\n",
        "X-Status: D\n",
    ],
)
def test_deleted_messages_are_left_out(flagged, headers):
    assert reasons(flagged(headers)) == ["deleted in the mail program"]


def test_flags_quoted_in_a_body_mean_nothing(tmp_path):
    write(tmp_path, {"box": mailbox(mail("one", "X-Mozilla-Status: 0009\n"))})
    assert roles(read(tmp_path)) == {"one": "other"}


def test_a_download_of_headers_only_is_a_stub(flagged):
    assert flagged("X-Mozilla-Status: 0400\n")[0].stub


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
        ("Bulk mail,Templates", "other"),
        ("Posteingang,Unerwünscht", "inbox"),
    ],
)
def test_gmail_labels(flagged, labels, role):
    items = flagged(f"{RECEIVED}X-Gmail-Labels: {labels}\n", separator=TAKEOUT)
    assert roles(items) == {"one": role}


@pytest.mark.parametrize(
    ("labels", "folder"),
    [("Work,Inbox", "Inbox"), ("Opened,Work,Starred", "Work"), ("Category Social", "All Mail")],
)
def test_a_gmail_label_names_the_folder(flagged, labels, folder):
    assert [each.folder for each in flagged(f"X-Gmail-Labels: {labels}\n")] == [folder]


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
    (item,) = read(write(tmp_path, {"7.partial.emlx": emlx(message, count=count)}))
    assert (item.raw, item.stub) == (message, True)
