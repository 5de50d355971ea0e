import gzip
import os
import sys
from pathlib import Path

import pytest
import zstandard

from nbcore.errors import SourceError
from nbcore.sources import contents, find_folders, mail_programs
from tests.nbcore.sources.making import (
    ARRIVED,
    SEPARATOR,
    by_subject,
    emlx,
    mail,
    mailbox,
    read,
    reasons,
    roles,
    subjects,
    wanted,
    write,
)

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux file names and types")
APPLE_ID = "0A1B2C3D-0000-4000-8000-0123456789AB"


@pytest.mark.parametrize("mark", [pytest.param(":", marks=posix_only), "!", ";"])
def test_maildir(tmp_path, mark):
    files = {
        "new/1.host": "new",
        "cur/2.host:2,RS": "replied",
        "cur/3.host,S=90:2,F": "starred",
        "cur/4.host:2,ST": "trashed",
        "cur/5.host:2,Sb": "passed by a filter",
        "cur/6.host:2,FSa": "junk by a filter",
        "cur/7.host:2,D": "draft",
        "tmp/8.host": "unfinished",
        ".Junk/cur/9.host:2,": "junk",
        ".INBOX.&BCEEPwQwBDw-/new/10.host": "russian junk",
        "Work/Sent/cur/11.host:2,S": "sent",
    }
    write(tmp_path, {name.replace(":", mark): mail(subject) for name, subject in files.items()})
    write(tmp_path, {"dovecot-keywords": b"0 Junk\n1 $NotJunk\n", "dovecot.index.log": b"\1"})
    items = read(tmp_path)
    assert wanted(items) == {"replied", "starred"}
    assert reasons(items) == ["deleted in the mail program"]
    assert len(subjects(items)) == 9
    assert {subject: role for subject, role in roles(items).items() if role != "other"} == {
        "draft": "drafts",
        "junk": "junk",
        "russian junk": "junk",
        "sent": "sent",
    }


def test_a_maildirs_keyword_shows_that_hamlight_moved_a_message(tmp_path):
    files = {"cur/1.host!2,a": mail("moved"), "cur/2.host!2,b": mail("other")}
    items = read(write(tmp_path, files | {"dovecot-keywords": b"0 HamlightMoved\n1 Work\n"}))
    assert [each.stamped for each in items] == [True, False]


@pytest.mark.parametrize("name", ["new", "cur"])
def test_a_mailbox_in_a_folder_that_is_only_named_like_a_maildirs(tmp_path, name):
    write(tmp_path, {f"{name}/Inbox": mailbox(mail(1), mail(2))})
    (tmp_path / "tmp").mkdir()
    assert subjects(read(tmp_path)) == ["1", "2"]


def test_a_maildir_file_is_one_message_and_may_be_compressed(tmp_path):
    write(
        tmp_path, {"cur/1": mailbox(mail("one"), mail("quoted")), "cur/2": gzip.compress(mail(2))}
    )
    assert subjects(read(tmp_path)) == ["one", "2"]


def test_a_zstd_file_is_read_whole_or_reported(tmp_path):
    long = mail("long", "".join(f"{n * n}\n" for n in range(100_000)))
    frames = zstandard.compress(long[:99]) + zstandard.compress(long[99:])
    (whole,) = read(write(tmp_path / "whole", {"cur/1!2,S": frames}))
    assert whole.raw == long
    cut = read(write(tmp_path / "cut", {"cur/1!2,S": frames[:-9]}))
    assert reasons(cut) == ["cannot be read: it is damaged or cut short"]


def test_times_of_arrival(tmp_path):
    received = b"<key>date-received</key><integer>%d</integer></dict>" % ARRIVED
    files = {
        f"Maildir/cur/{ARRIVED}.M1P2.host!2,S": mail("read"),
        f"Maildir/new/{ARRIVED}.M2P2.host": mail("new"),
        "Apple/1.emlx": emlx(mail("apple")).replace(b"</dict>", received),
        "Saved/one.eml": SEPARATOR + mail("saved"),
        "Saved/two.eml": mail("unknown"),
    }
    times = {name: each.arrived for name, each in by_subject(read(write(tmp_path, files))).items()}
    assert times == dict.fromkeys(["read", "new", "apple", "saved"], ARRIVED) | {"unknown": None}


def test_files_may_be_renamed_or_vanish_while_they_are_read(tmp_path):
    write(tmp_path, {"new/1": mail("moved"), "new/2": mail("gone"), "cur/3!2,": mail("kept")})
    (folder,), _ = find_folders([tmp_path])
    (tmp_path / "new/1").rename(tmp_path / "cur/1!2,RS")
    (tmp_path / "new/2").unlink()
    items = list(folder.read())
    assert (subjects(items), wanted(items)) == (["kept", "moved"], {"moved"})
    assert reasons(items) == ["no longer there"]


def test_known_files_are_not_opened(tmp_path):
    (folder,), _ = find_folders([write(tmp_path, {"a.eml": mail("a"), "b.eml": mail("b")})])
    (tmp_path / "a.eml").unlink()
    assert [item.source for item in folder.read(known=lambda source: source.endswith("a.eml"))] == [
        str(tmp_path / "b.eml")
    ]


def test_mh(tmp_path):
    write(tmp_path, {name: mail(name) for name in ("9", "10", "11", ",12", "#13")})
    write(tmp_path, {"8": SEPARATOR + mail(8), ".mh_sequences": b"unseen: 9\nreplied: 10-11\n"})
    (folder,), skipped = find_folders([tmp_path])
    assert (subjects(folder.read()), skipped) == (["8", "9", "10", "11"], [])
    assert wanted(folder.read()) == {"10", "11"}


def test_thunderbird_profile(tmp_path):
    local = "Mail/Local Folders"
    files = {
        "prefs.js": b"user_pref();",
        "cache2/entries/A1": mail("cached"),
        f"{local}/Inbox": mailbox(mail("in")),
        f"{local}/Inbox.msf": b"// <!-- <mdb:mork",
        f"{local}/Inbox.sbd/Work.sbd/2019": mailbox(mail("old")),
        f"{local}/Inbox.sbd/Work.sbd/2019.msf": b"",
        f"{local}/Trash": b"",
        f"{local}/msgFilterRules.dat": b"version=9",
        "ImapMail/host/Junk/cur/1.eml": mail("junk", headers="X-Mozilla-Status: 0001\n"),
        "ImapMail/host/Junk/cur/2.eml": mail("gone", headers="X-Mozilla-Status: 0008\n"),
    }
    folders, skipped = find_folders([write(tmp_path / "k3x9a1b2.default", files)])
    assert [folder.name for folder in folders] == [
        "host/Junk",
        "Local Folders/Inbox",
        "Local Folders/Inbox/Work/2019",
    ]
    assert skipped == []
    assert roles(read(tmp_path)) == {"junk": "junk", "in": "inbox", "old": "other"}


def test_apple_mail_store_and_export(tmp_path):
    store = f"{APPLE_ID}/Junk.mbox/{APPLE_ID}/Data"
    files = {
        f"{store}/Messages/1.emlx": emlx(mail("one")),
        f"{store}/Messages/._1.emlx": b"\0\5\26\7",
        f"{store}/2/1/Messages/12000.emlx": emlx(mail("two")),
        f"{store}/Attachments/1/2/attached.eml": mail("attached"),
        "Sent Messages.mbox/mbox": mailbox(mail("three")),
        "Sent Messages.mbox/table_of_contents": b"\0",
    }
    folders, skipped = find_folders([write(tmp_path / "V10", files)])
    assert [(folder.name, folder.role, folder.count()) for folder in folders] == [
        ("V10/Junk", "junk", 2),
        ("V10/Sent Messages", "sent", 1),
    ]
    assert skipped == []


@pytest.mark.parametrize(
    ("file", "given", "role"),
    [
        ("Junk/a.eml", "Junk", "junk"),
        ("Junk/saved/a.eml", "Junk/saved", "other"),
        ("Junk/a.eml", "Junk/a.eml", "other"),
        ("saved/spam.eml", "saved", "other"),
        ("saved/spam.eml", "saved/spam.eml", "other"),
        ("spam/ham/a.eml", "spam", "other"),
        (".Junk/cur/1", ".Junk/cur", "junk"),
        ("Junk.mbox/Messages/1.eml", "Junk.mbox/Messages", "junk"),
        ("Junk.mbox/mbox", "Junk.mbox/mbox", "junk"),
        ("Spam.mbox", "Spam.mbox", "junk"),
    ],
)
def test_only_folders_at_or_below_the_given_path_give_a_role(tmp_path, file, given, role):
    write(tmp_path, {file: SEPARATOR + mail("one")})
    assert roles(read(tmp_path / given)) == {"one": role}


def test_files_are_recognised_by_content(tmp_path):
    files = {
        "a.txt": mail("text"),
        "b": emlx(mail("apple")),
        "c.eml": mailbox(mail("first"), mail("second")),
        "d.mbox": mail("single"),
        "e.eml": mail("notepad").decode().encode("utf-16"),
        "f.eml": b"\x89PNG\r\n",
        "g.eml": b"",
        "notes.txt": b"From now on: no more notes\n",
    }
    items = read(write(tmp_path, files))
    assert subjects(items) == ["text", "apple", "first", "second", "single", "notepad"]
    assert sorted(reasons(items)) == ["an empty file", "not mail", "not mail"]


def test_mailboxes_named_like_bookkeeping_are_read(tmp_path):
    names = ["Attachments", "Messages", "Subscriptions", "dovecot-users", "new", "tmp"]
    write(tmp_path, {name: mailbox(mail(name)) for name in names})
    write(tmp_path, {"cache": b"\1\0\n" + mail("cached"), "numbers": b"1\n" * 3000})
    items = read(tmp_path)
    assert (subjects(items), reasons(items)) == (names, ["not mail"] * 2)


def test_a_path_without_mail_is_an_error_that_names_it(tmp_path):
    write(tmp_path, {"a.eml": mail("a"), "photos/a.eml": b"\x89PNG", "empty": b"", "a.msf": b"x"})
    for name in ("missing", "photos", "empty"):
        with pytest.raises(SourceError, match=name):
            find_folders([tmp_path / "a.eml", tmp_path / name])
    assert subjects(read(tmp_path / "a.eml", tmp_path / "a.msf")) == ["a"]


def test_an_oversized_file_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "MAX_MESSAGE_BYTES", 1000)
    large = mail("large", "x" * 2000)
    items = read(
        write(tmp_path, {"a.eml": large, "b.eml": gzip.compress(large), "c.eml": mail("c")})
    )
    assert subjects(items) == ["c"]
    assert ["limit" in reason for reason in reasons(items)] == [True, True]


@posix_only
def test_odd_files_cost_nothing_else(tmp_path):
    root = write(tmp_path / "root", {os.fsdecode(b"Junk/caf\xe9.eml"): mail("one")})
    write(tmp_path, {"outside.eml": mail("outside")})
    os.mkfifo(root / "pipe.eml")
    for name, target in {"Alias": "Junk", "Junk/loop": "..", "up": "..", "self": "self"}.items():
        (root / name).symlink_to(target)
    items = read(root)
    assert roles(items) == {"one": "junk"}
    assert items[-1].source == f"{root}/Junk/caf\\xe9.eml"
    assert [Path(skip.source).name for skip in items[:-1]] == ["pipe.eml", "self"]


def test_mail_programs_are_found(tmp_path, monkeypatch):
    store = "AppData/Local/Packages/MozillaThunderbird.MZLA_h5/LocalCache/Roaming/Thunderbird"
    files = {
        ".thunderbird/profiles.ini": b"[Profile0]\nPath=a.default\n[Profile1]\nPath=unused\n",
        ".thunderbird/a.default/Mail/Inbox": b"",
        f"{store}/profiles.ini": b"[Profile0]\nPath=Profiles/b.default\n",
        f"{store}/Profiles/b.default/ImapMail/host/INBOX": b"",
        "Documents/Outlook Files/archive.pst": b"",
    }
    monkeypatch.setattr(Path, "home", lambda: write(tmp_path, files))
    monkeypatch.delenv("MAIL", raising=False)
    assert mail_programs() == [
        ("Thunderbird", tmp_path / ".thunderbird/a.default"),
        ("Thunderbird", tmp_path / store / "Profiles/b.default"),
        ("Outlook", tmp_path / "Documents/Outlook Files/archive.pst"),
    ]
