import gzip
import random

import pytest

from nbcore.errors import SourceError
from nbcore.sources import find_folders, unpacking
from tests.nbcore.sources.making import (
    by_subject,
    mail,
    mailbox,
    read,
    reasons,
    roles,
    subjects,
    tarred,
    wanted,
    write,
    zipped,
)

both_kinds = pytest.mark.parametrize("pack", [zipped, tarred])


@both_kinds
def test_each_message_has_its_own_role_and_nothing_is_written(tmp_path, pack):
    takeout = mailbox(
        mail("spam", headers="X-Gmail-Labels: Spam\n"),
        mail("starred", headers="X-Gmail-Labels: Inbox,Starred\n"),
    )
    members = {
        "Takeout/archive_browser.html": b"<html>",
        "Takeout/Mail/All mail Including Spam and Trash.mbox": takeout,
        "Takeout/Mail/Sent.mbox.gz": gzip.compress(mailbox(mail("sent"))),
        "Takeout/Photos/cat.jpg": b"\xff\xd8\xff",
        "__MACOSX/._a.eml": b"\0\5",
        "../spam.eml": mail("outside"),
        "Maildir/.Junk/cur/1:2,S": mail("junk"),
        "Maildir/cur/2:2,R": mail("replied"),
        "Maildir/tmp/3": mail("unfinished"),
    }
    items = read(write(tmp_path / "in", {"download": pack(members)}))
    assert roles(items) == {
        "spam": "junk",
        "starred": "inbox",
        "sent": "sent",
        "outside": "other",
        "junk": "junk",
        "replied": "other",
    }
    assert (wanted(items), reasons(items)) == ({"starred", "replied"}, ["not mail"])
    folders = {subject: each.folder for subject, each in by_subject(items).items()}
    assert (folders["spam"], folders["junk"]) == ("Spam", "Maildir/Junk")
    assert all(item.source.startswith(str(tmp_path / "in" / "download")) for item in items)
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "download"]


@both_kinds
def test_an_archive_without_mail_is_an_error(tmp_path, pack):
    write(tmp_path, {"photos": pack({"cat.jpg": b"\xff\xd8\xff"})})
    with pytest.raises(SourceError, match="photos holds no mail"):
        find_folders([tmp_path / "photos"])


@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: gzip.compress(files["a.mbox"])])
def test_a_bomb_is_refused_by_name_and_the_rest_is_read(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(unpacking, "FREE_EXPANSION_BYTES", 100_000)
    bomb = pack({"a.mbox": mailbox(mail("bomb", "x" * 5_000_000))})
    items = read(write(tmp_path, {"bomb": bomb, "good.eml": mail("good")}))
    assert subjects(items) == ["good"]
    assert items[0].source == str(tmp_path / "bomb")
    assert "200 times its size" in items[0].reason


def test_unfinished_downloads(tmp_path):
    chance = random.Random(0)
    members = {
        "a.mbox": mailbox(*(mail(n, chance.randbytes(500).hex() + "\n") for n in range(200)))
    }
    write(tmp_path, {"a.zip": zipped(members)[:60_000], "a.tgz": tarred(members)[:60_000]})
    assert "not finished downloading" in reasons(read(tmp_path / "a.zip"))[0]
    items = read(tmp_path / "a.tgz")
    assert subjects(items)[:50] == [str(number) for number in range(50)]
    assert "cut short" in reasons(items)[0]


def test_locked_and_nested_members_are_reported(tmp_path):
    data = bytearray(zipped({"a.eml": mail("a"), "b.zip": zipped({}), "c.eml": mail("c")}))
    data[data.index(b"PK\1\2") + 8] |= 1
    locked, nested, last = read(write(tmp_path, {"a.zip": data}))
    assert "password" in locked.reason
    assert "unpack it" in nested.reason
    assert subjects([last]) == ["c"]
