import gzip
import random
import tarfile

import pytest

from nbcore.errors import SourceError
from nbcore.sources import find_folders, unpacking
from tests.nbcore.sources.making import (
    by_subject,
    emlx,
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


@pytest.mark.parametrize("pack", [None, zipped, tarred])
def test_mail_is_not_passed_over_for_its_name_and_attachments_are_no_mail(tmp_path, pack):
    apples = "V10/Junk.mbox/0A1B2C3D-0000-4000-8000-0123456789AB/Data"
    files = {
        "Dovecot-2.4 is out.eml": mail("named like an index"),
        "MailData/Archive": mailbox(mail("named like Apple's")),
        "#4711/a.eml": mail("named like MH's"),
        "Data/2024/Attachments/a.eml": mail("filed"),
        f"{apples}/Messages/1.emlx": emlx(mail("junk")),
        f"{apples}/Attachments/1/2/a.eml": mail("attached"),
        "V10/MailData/Recent": mail("bookkeeping"),
        "Copy/MailData/Signatures/a.mailsignature": mail("signature"),
    }
    found = subjects(read(write(tmp_path, {"mail": pack(files)} if pack else files)))
    assert sorted(found) == [
        "filed",
        "junk",
        "named like Apple's",
        "named like MH's",
        "named like an index",
    ]


def test_an_archive_may_be_named_like_an_index(tmp_path):
    write(tmp_path, {"dovecot-backup.tar.gz": tarred({"cur/1": mail("one")})})
    assert subjects(read(tmp_path)) == ["one"]


def test_a_tars_hard_links_are_copies(tmp_path):
    write(tmp_path, {"Archive/cur/1!2,T": mail("one")})
    with tarfile.open(tmp_path / "mail.tgz", "w:gz") as archive:
        archive.add(tmp_path / "Archive", "Archive")
        for name in ("Work/cur/2!2,", "Junk/cur/3!2,"):
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.LNKTYPE, "Archive/cur/1!2,T"
            archive.addfile(link)
    deleted, *copies = read(tmp_path / "mail.tgz")
    assert reasons([deleted]) == ["deleted in the mail program"]
    assert [(each.folder, each.raw) for each in copies] == [
        ("Work", mail("one")),
        ("Junk", mail("one")),
    ]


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
