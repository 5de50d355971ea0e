"""Importing and watching what the real Thunderbird wrote, in each of its stores."""

import random
import shutil

import pytest

from nbcore.sources import find_folders
from tests.nbcore.sources.making import (
    ARRIVED,
    by_subject,
    labels,
    read,
    reasons,
    subjects,
    tarred,
    write,
    zipped,
)
from tests.thunderbird.conftest import IN_INBOX, IN_JUNK

HAM = ["starred", "answered", "starred by phone", "answered by phone", "not junk"]
USED = (
    {subject: None for subject in IN_INBOX + IN_JUNK if "erased" not in subject}
    | dict.fromkeys([*HAM, "local starred", "local not junk"], "ham")
    | dict.fromkeys(["spam", "missed", "junk", "local junk"], "spam")
)
LATER = USED | {"starred later": "ham", "new": None}


def files_of(profile):
    paths = (path for path in sorted(profile.rglob("*")) if path.is_file())
    return {path.relative_to(profile.parent).as_posix(): path.read_bytes() for path in paths}


def test_a_profile_in_use(library, profiles):
    summary = library.import_mail([profiles.used])
    assert labels(library) == USED
    left_behind = 10 if profiles.store == "mbox" else 0  # by eight moves and two deletions
    assert reasons(summary.skipped) == ["deleted in the mail program"] * left_behind


def test_a_deleted_message_at_the_end_of_its_mbox(library, profiles):
    library.import_mail([profiles.later])
    assert labels(library) == LATER


def test_a_compacted_profile(library, profiles):
    assert library.import_mail([profiles.compacted]).skipped == []
    assert labels(library) == LATER


def test_arrival_is_not_the_time_of_downloading(profiles):
    assert {each.arrived for each in by_subject(read(profiles.used)).values()} == {ARRIVED}


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_profile_in_an_archive(library, profiles, tmp_path, pack):
    library.import_mail([write(tmp_path / "in", {"backup": pack(files_of(profiles.used))})])
    assert labels(library) == USED


@pytest.mark.parametrize("content", [None, b"", b"// <!-- <mdb:mork:z"])
@pytest.mark.parametrize("order", [list, reversed])
def test_without_an_index_mail_that_is_also_outside_junk_is_not_spam(
    library, profiles, tmp_path, content, order
):
    files = files_of(profiles.used)
    files |= {name: content for name in files if name.endswith(".msf")}
    write(tmp_path / "in", {name: data for name, data in files.items() if data is not None})
    folders, _ = find_folders([tmp_path / "in"])
    library.import_mail([folder.path for folder in order(folders)])
    given = labels(library)
    assert given.keys() >= USED.keys()
    assert [given[each] for each in IN_JUNK] == [None, "spam", None]
    assert (given["local starred"], given["forged"]) == ("ham", None)


@pytest.mark.parametrize(
    ("mail", "index"),
    [("later", "fetched"), ("later", "used"), ("compacted", "used"), ("later", "compacted")],
)
def test_a_stale_index_hides_nothing_and_flags_no_other_message(profiles, tmp_path, mail, index):
    files = {n: data for n, data in files_of(getattr(profiles, mail)).items() if "Mail/" in n}
    files |= {n: data for n, data in files_of(getattr(profiles, index)).items() if ".msf" in n}
    items = read(write(tmp_path, files))
    assert set(subjects(items)) >= LATER.keys()
    assert all(each.flag in (None, LATER.get(name)) for name, each in by_subject(items).items())


def test_a_stale_index_of_junk_makes_no_rescued_mail_spam(library, profiles, tmp_path):
    files = files_of(profiles.used)
    files |= {n: data for n, data in files_of(profiles.fetched).items() if "Junk.msf" in n}
    library.import_mail([write(tmp_path / "in", files)])
    assert [labels(library)[each] for each in IN_JUNK] == [None, "spam", None]


def test_a_damaged_index_hides_nothing(profiles, tmp_path):
    account = shutil.copytree(profiles.later / "ImapMail/127.0.0.1", tmp_path / "account")
    whole, chance = (account / "INBOX.msf").read_bytes(), random.Random(0)
    live = set(subjects(read(account / "INBOX")))
    assert len(live) == 15
    for _ in range(150):
        at = chance.randrange(len(whole))
        put = chance.choice([b"", b"\0", *(bytes([each]) for each in b"018-()[]{}")])
        lost = chance.choice([0, 1, 1, 1, 30, 200, len(whole)])
        (account / "INBOX.msf").write_bytes(whole[:at] + put + whole[at + lost :])
        assert set(subjects(read(account / "INBOX"))) >= live


def test_a_watch_follows_the_profile(library, profiles, tmp_path):
    def look(profile):
        files = {n: data for n, data in files_of(profile).items() if "Mail/" in n}
        for name in files_of(watched).keys() - files.keys():
            (watched.parent / name).unlink()
        held = files_of(watched)
        write(watched.parent, {n: data for n, data in files.items() if held.get(n) != data})
        library.watches.read(*library.watches.all())
        return {subject for subject, label in labels(library).items() if label == "ham"}

    watched = tmp_path / "in" / profiles.used.name
    watched.mkdir(parents=True)
    library.watches.add(watched)
    assert look(profiles.fetched) == set()
    assert look(profiles.used) == {subject for subject in USED if USED[subject] == "ham"}
    for profile in (profiles.later, profiles.compacted):
        assert look(profile) == {subject for subject in LATER if LATER[subject] == "ham"}
    assert labels(library).keys() == {*IN_INBOX, *IN_JUNK, "new"}
