import os
import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from nbcore import Library, recovery
from nbcore.errors import CancelledError, DamagedLibraryError, HamlightError
from nbcore.store.schema import PAGE_BYTES
from tests import mailbag
from tests.nbcore.looking import sql
from tests.nbcore.recovery import harm
from tests.nbcore.recovery.harm import assert_refused, pages, ruin, sound_labels


def recovered(path):
    damaged = path.read_bytes()
    result = recovery.recover(path)
    assert result.set_aside.read_bytes() == damaged
    assert recovery.whole_copies(path) == [result.set_aside]
    return result


@pytest.mark.parametrize(
    "where",
    [
        lambda path: [*pages(path, "messages", "internal"), *pages(path, "messages")],
        lambda path: pages(path, "labels"),
        lambda path: [*pages(path, "settings"), *pages(path, "rules"), *pages(path, "locations")],
        lambda path: [
            *pages(path, "words"),
            *pages(path, "search_data"),
            *pages(path, "parsed"),
            *pages(path, "journal"),
        ],
    ],
    ids=["records", "labels", "settings", "model"],
)
def test_nothing_is_lost_while_the_messages_own_pages_are_whole(path, where):
    before = sound_labels(path)
    ruin(path, *where(path))
    assert recovered(path)[:3] == (70, 61, 0)
    assert sound_labels(path) == before
    with Library(path) as library:
        assert (library.rules.all(), library.caution) == ({"example.org": "ham"}, 0.8)
        assert library.next_undo() is None and not library.stats().updating
        assert library.messages(search="lottery")


def test_a_ruined_page_costs_only_its_messages_and_their_labels_come_back(path, hamlight):
    before = sound_labels(path)
    number, held = min(pages(path, "bodies").items())
    ruin(path, number)
    damaged = path.read_bytes()
    for command in ("export spam out", "check", "check --repair"):
        assert_refused(
            hamlight(*command.split(), cwd=path.parent), "hamlight recover", "hamlight restore"
        )
    assert path.read_bytes() == damaged
    output = hamlight("recover").stdout
    assert f"Recovered {70 - held} messages" in output and f"At least {held} messages" in output
    assert sound_labels(path).items() < before.items()
    with Library(path) as library:
        library.import_mail(path.parent.glob("*.mbox"))
        library.restore_labels()
    assert sound_labels(path) == before


def test_the_label_of_a_lost_message_waits_for_it_even_with_no_backup(path):
    with Library(path) as library:
        before, raw = harm.labels_in(library), library.raw(1)
    harm.spoil_message(path, 1)
    shutil.rmtree(f"{path}.backups")
    assert recovered(path)[:3] == (69, 60, 1)
    with Library(path) as library:
        library.mark([3], "spam")
    with Library(path) as library:
        mailbag.add(library, [raw])
        assert library.restore_labels().labelled == 1
        assert len(before.items() - harm.labels_in(library).items()) == 1  # the click on 3


@pytest.mark.parametrize("offset", [0, 16, 24, 56, 60, 64, 68, 100])
def test_after_any_ruined_field_of_the_header_every_label_comes_back(path, offset):
    before = sound_labels(path)
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(b"\x7f" * 8)
    with suppress(DamagedLibraryError), Library(path) as library:
        library.check()
    result = recovered(path)
    assert result.messages == 70 or result.lost_sources
    with Library(path) as library:
        library.import_mail(path.parent.glob("*.mbox"))
        library.restore_labels()
    assert sound_labels(path) == before


def test_a_truncated_file_gives_up_all_that_is_left_of_it(tmp_path):
    path = harm.make(tmp_path / "library.db", each=150)
    before, held = sound_labels(path), pages(path, "bodies")
    last = sorted(held)[len(held) // 2]
    path.write_bytes(path.read_bytes()[: last * PAGE_BYTES])
    with pytest.raises(DamagedLibraryError):
        Library(path)
    assert recovered(path).messages == sum(held[number] for number in held if number <= last)
    assert sound_labels(path).items() < before.items()


def test_large_messages_and_the_log_of_a_crash_are_recovered(trained, tmp_path):
    chance = random.Random(1)
    sizes = [*range(7400, 8400, 50), 20_000, 300_000]
    large = [mailbag.message(f"{size}", chance.randbytes(size).hex(" ", 20)) for size in sizes]
    mailbag.add(trained, large, "ham")
    mailbag.add(trained, mailbag.spam(3, start=500))
    trained.undo()
    crashed = tmp_path / "crashed.db"
    before = harm.labels_in(trained)
    raw = {id: trained.raw(id) for id in trained.ids().tolist()}
    for ending in ("", "-wal"):
        shutil.copy(f"{trained.path}{ending}", f"{crashed}{ending}")
    ruin(crashed, *pages(trained.path, "scores"))
    log = Path(f"{crashed}-wal").read_bytes()
    assert Path(f"{recovered(crashed).set_aside}-wal").read_bytes() == log
    assert sound_labels(crashed) == before
    with Library(crashed) as library:
        assert {id: library.raw(id) for id in raw} == raw
        assert library.locations(1) == trained.locations(1)


def test_a_ruined_header_is_damage_only_beside_the_librarys_own_backups(path, hamlight):
    ruin(path, 1)
    damaged = path.read_bytes()
    assert_refused(hamlight("stats"), "is damaged", "hamlight recover")
    shutil.rmtree(f"{path}.backups")
    assert_refused(hamlight("stats"), "is not a Hamlight library")
    assert path.read_bytes() == damaged


def test_recovery_says_when_accounts_may_have_been_lost(path, hamlight):
    ruin(path, *pages(path, "accounts"))
    assert "Not all accounts and watched folders could be read" in hamlight("recover").stdout


def test_a_repair_writes_nothing_to_a_broken_file(path):
    # Rows that an index lacks, which a rebuild would run past.
    harm.drop_rows(path, "locations_by_folder", keep=5)
    damaged = path.read_bytes()
    with Library(path) as library:
        assert library.check(repair=True)
    assert path.read_bytes() == damaged


def test_damage_that_reads_as_nonsense_is_still_called_damage(path):
    # Rows that the table has lost and its index still lists.
    harm.drop_rows(path, "messages", keep=2)
    with pytest.raises(DamagedLibraryError), Library(path) as library:
        library.mark([6], "ham")


def test_accounts_and_watches_are_recovered_and_lost_mail_arrives_again(path):
    with Library(path) as library:
        library.watches.add(path.with_name("mail0.mbox"))
        library.watches.read(*library.watches.all())
        sql(
            library.path,
            """INSERT INTO accounts (host, username, port, security, certificate, moving)
               VALUES ('imap.example.org', 'bo', 993, 'tls', '', 'on');
               INSERT INTO remote_folders VALUES (1, 1, 'INBOX', 'inbox', 1, 1, '', 0, 0);
               INSERT INTO deliveries (account, message, route) VALUES (1, 1, 0), (1, 3, 0);
               INSERT INTO remote_copies VALUES (1, 101, 1, 0, 0), (1, 103, 2, 0, 0)""",
        )
    harm.spoil_message(path, 3)
    assert recovered(path)[2:5] == (1, 1, False)
    with Library(path) as library:
        assert sql(
            library.path,
            "SELECT moving, signature, uid FROM accounts, remote_folders, remote_copies",
        ) == [("off", "", 101)]
        library.watches.read(*library.watches.all())
        assert library.stats().messages == 70


def test_a_cancelled_recovery_changes_nothing(path):
    def cancel(done, total):
        raise CancelledError

    harm.spoil_message(path, 1)
    damaged = path.read_bytes()
    with pytest.raises(CancelledError):
        recovery.recover(path, cancel)
    assert path.read_bytes() == damaged and recovery.whole_copies(path) == []


@pytest.mark.parametrize("seed", range(int(os.environ.get("HAMLIGHT_DAMAGES", 8))))
def test_random_damage_gives_plain_errors_and_a_sound_recovery(path, seed):
    before, chance = sound_labels(path), random.Random(seed)
    data = bytearray(path.read_bytes())
    for _ in range(chance.choice([1, 3, 10])):
        start = chance.randrange(len(data) // 512) * 512
        length = min(chance.choice([512, 4096]), len(data) - start)
        data[start : start + length] = chance.choice([bytes, chance.randbytes])(length)
    path.write_bytes(data)
    uses = [
        lambda library: library.messages(search="lottery"),
        lambda library: library.explain(5),
        lambda library: library.mark([6], "spam"),
        lambda library: library.check(),
    ]
    for use in uses:
        try:
            with Library(path) as library:
                use(library)
        except HamlightError as error:
            assert isinstance(error, DamagedLibraryError) or "no message" in str(error)
    recovered(path)
    after = sound_labels(path)
    assert all(before[subject][0] == label for subject, (label, _) in after.items())
