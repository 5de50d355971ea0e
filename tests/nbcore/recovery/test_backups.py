import shutil
import sys

import pytest

from nbcore import Library, recovery
from nbcore.account_values import Server
from nbcore.errors import CancelledError, DamagedLibraryError, LibraryError
from nbcore.store import backups
from tests import mailbag
from tests.nbcore.recovery import harm
from tests.nbcore.recovery.harm import assert_refused, sound_labels


@pytest.fixture
def backup(path):
    """A backup, after which the library has gone on changing."""
    with Library(path) as library:
        library.backup(path.with_name("backup.db"))
        library.mark([3, 4], "ham")
        mailbag.add(library, mailbag.ham(3, start=100))
    return path.with_name("backup.db")


def test_restore_brings_the_backup_back_and_keeps_what_it_replaces(path, hamlight, tmp_path):
    then, file = sound_labels(path), tmp_path / "my 100% #1.backup"
    assert hamlight("backup", file).returncode == 0
    written = file.read_bytes()
    hamlight("mark", "ham", 3, 4)
    now = sound_labels(path)
    result = hamlight("restore", file)
    (kept,) = recovery.whole_copies(path)
    assert str(kept) in result.stdout
    assert sound_labels(path) == then != now == sound_labels(kept)
    assert file.read_bytes() == written
    assert list(tmp_path.glob("my*")) == [file]


def test_a_backup_shows_one_moment_while_another_process_writes(path, hamlight, monkeypatch):
    monkeypatch.setattr(backups, "_PAGES_A_STEP", 10)
    before, marks = sound_labels(path), []

    def write_meanwhile(done, total):
        if len(marks) < 2:
            marks.append(hamlight("mark", "ham", 5 + len(marks)).returncode)

    with Library(path) as library:
        library.backup(path.with_name("backup.db"), progress=write_meanwhile)
    assert marks == [0, 0]
    assert sound_labels(path.with_name("backup.db")) == before != sound_labels(path)


def test_a_file_is_overwritten_only_when_asked_and_only_by_a_whole_backup(
    path, backup, hamlight, monkeypatch
):
    monkeypatch.setattr(backups, "_PAGES_A_STEP", 10)
    old = backup.read_bytes()
    assert_refused(hamlight("backup", backup), backup, "--overwrite")

    def cancel(done, total):
        raise CancelledError

    with Library(path) as library:
        with pytest.raises(LibraryError, match="exists already"):
            library.backup(backup)
        with pytest.raises(CancelledError):
            library.backup(backup, overwrite=True, progress=cancel)
        for own in (path, f"{path}-wal"):
            with pytest.raises(LibraryError, match="in use"):
                library.backup(own, overwrite=True)
        with pytest.raises(LibraryError, match="nowhere"):
            library.backup(path.parent / "nowhere" / "backup.db")
    assert list(path.parent.glob("backup*")) == [backup] and backup.read_bytes() == old
    assert hamlight("backup", backup, "--overwrite").returncode == 0
    assert sound_labels(backup) == sound_labels(path)


def test_a_damaged_library_does_not_replace_a_good_backup(path, backup):
    old = backup.read_bytes()
    harm.ruin(path, min(harm.pages(path, "bodies")))
    with Library(path) as library, pytest.raises(DamagedLibraryError):
        library.backup(backup, overwrite=True)
    assert backup.read_bytes() == old


@pytest.mark.parametrize(
    "spoil",
    [
        lambda file: harm.ruin(file, min(harm.pages(file, "bodies"))),
        lambda file: file.write_bytes(file.read_bytes()[:-20_000]),
        lambda file: file.write_bytes(b""),
        lambda file: file.write_text("A shopping list\n" * 100),
        lambda file: file.unlink(),
        lambda file: harm.spoil_message(file, 7),
    ],
)
def test_a_bad_backup_is_refused_and_nothing_changes(path, backup, spoil):
    spoil(backup)
    before = path.read_bytes()
    with pytest.raises(LibraryError, match=r"backup\.db") as caught:
        recovery.restore(backup, path)
    assert not isinstance(caught.value, DamagedLibraryError)
    assert path.read_bytes() == before and recovery.whole_copies(path) == []


@pytest.mark.parametrize("replace", [recovery.restore, lambda backup, path: recovery.recover(path)])
def test_a_library_that_another_process_has_open_is_not_replaced(path, backup, replace):
    script = (
        "import sys, nbcore; library = nbcore.Library(sys.argv[1]); print(flush=True);"
        " input(); library.mark([9], 'ham'); library.close()"
    )
    with harm.start([sys.executable, "-c", script, path], stdin=-1) as other:
        other.stdout.readline()
        with pytest.raises(LibraryError, match="open in another"):
            replace(backup, path)
        other.communicate("\n")
    with Library(path) as library:
        assert library.labels([3, 9]) == ["ham", "ham"] and library.check() == []


def test_a_library_opened_during_a_restore_is_not_replaced(path, backup):
    opened = []

    def open_it(done, total):
        opened[:] = opened or [Library(path)]

    with pytest.raises(LibraryError, match="open in another"):
        recovery.restore(backup, path, open_it)
    with opened[0] as library:
        assert library.labels([3]) == ["ham"]


@pytest.mark.parametrize("page", [1, 4])
def test_restoring_over_a_damaged_library_sets_it_aside(path, backup, page):
    harm.ruin(path, page)
    damaged = path.read_bytes()
    assert recovery.restore(backup, path).read_bytes() == damaged
    assert sound_labels(path) == sound_labels(backup)


def test_restoring_where_only_a_stale_log_is_left(path, backup, tmp_path):
    elsewhere = tmp_path / "new" / "library.db"
    elsewhere.parent.mkdir()
    with Library(path) as library:
        library.mark([8], "ham")
        shutil.copy(f"{path}-wal", f"{elsewhere}-wal")
    assert recovery.restore(backup, elsewhere) is None
    assert sound_labels(elsewhere) == sound_labels(backup)


def test_restore_turns_moving_off_and_says_so(path, hamlight, tmp_path):
    with Library(path) as library:
        library.backup(tmp_path / "plain.db")
        id = library.accounts.add(Server("imap.example.org", "bo")).id
        library.accounts.start_moving(id, [])
        library.backup(tmp_path / "moving.db")
    assert "Moving spam is off" in hamlight("restore", tmp_path / "moving.db").stdout
    assert "moving off" in hamlight("account", "list").stdout
    assert "Moving spam" not in hamlight("restore", tmp_path / "plain.db").stdout
