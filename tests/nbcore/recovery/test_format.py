import os
import shutil
from collections import Counter
from contextlib import closing
from pathlib import Path

import apsw
import pytest

from nbcore import Library, recovery
from nbcore.errors import CancelledError, DamagedLibraryError, LibraryError
from nbcore.results import Action
from nbcore.sources import RawMessage
from nbcore.store import schema
from tests import mailbag
from tests.nbcore.looking import sql
from tests.nbcore.recovery import format1_mail, harm
from tests.nbcore.recovery.harm import sound_labels


@pytest.fixture
def first_format(tmp_path):
    return harm.sample(tmp_path / "old.db")


@pytest.fixture
def used(tmp_path):
    """The library that format1_mail describes, beside its mail."""
    path, mail = harm.sample(tmp_path / "library.db", "format-1-used"), tmp_path / "mail"
    format1_mail.write_all(mail)
    inbox = str(mail / "Inbox")
    sql(path, "UPDATE places SET source = ? || substr(source, 7)", [f"{mail}{os.sep}"])
    sql(path, "UPDATE watches SET path = ?", [inbox.encode()])
    sql(path, "UPDATE watched_folders SET watch = ?, key = ?", [inbox.encode(), inbox])
    return path


def subjects(library):
    return Counter(row.subject for row in library.messages())


@pytest.mark.parametrize("format", range(1, schema.FORMAT + 1))
def test_a_library_of_each_format_still_works(format, tmp_path):
    with Library(harm.sample(tmp_path / "old.db", f"format-{format}")) as library:
        assert library.check() == []
        stats = library.stats()
        assert (stats.messages, stats.spam, stats.ham) == (24, 11, 10)
        assert (library.rules.all(), library.caution) == ({"example.org": "ham"}, 0.7)
        holders = {id for id in range(1, 25) if b"lottery" in library.raw(id)}
        assert set(library.ids(search="lottery").tolist()) == holders != set()
        assert library.redo().label == "ham" and library.labels([21, 23]) == ["spam", "ham"]
        assert [library.undo().label, library.undo().label] == ["ham", "spam"]
        assert library.labels([21, 23]) == [None, None]
        assert library.log_odds(22)["combined"] > library.log_odds(24)["combined"]
        library.mark([22], "spam")
        assert library.check() == []


@pytest.mark.parametrize("format", range(1, schema.FORMAT + 1))
def test_the_tables_change_only_with_a_migration(format, tmp_path, library):
    columns = (
        "SELECT m.name, c.cid, c.name FROM sqlite_schema m LEFT JOIN pragma_table_info(m.name) c"
    )
    with Library(harm.sample(tmp_path / "old.db", f"format-{format}")) as old:
        assert set(sql(old.path, columns)) == set(sql(library.path, columns))


def test_the_undo_stack_of_format_1_unwinds_and_winds_again(used):
    with Library(used) as library:
        assert library.redo() == Action("import", None, 2)
        full = harm.labels_in(library)
        sizes = []
        while library.undo():
            sizes.append(library.stats().messages)
        assert sizes == [12, 12, 12, 11, 8, 2]  # the two that were clicked on stay
        while library.redo():
            pass
        assert harm.labels_in(library) == full and library.check() == []


def test_removed_mail_stays_away_and_merged_mail_comes_apart(used):
    with Library(used) as library:
        library.watches.read(*library.watches.all())
        assert (subjects(library)["Offer"], subjects(library)["Scan"]) == (0, 3)
        assert library.receive([RawMessage(format1_mail.OFFER, "server")]) == [None]
        assert library.import_mail([used.with_name("mail") / "Junk"]).added == 0
        (junk,) = library.locations(1)
        assert (junk.folder, junk.role, junk.present) == ("Junk", "junk", True)
        assert library.rules.correspondents() == ["bo@example.net"]


@pytest.mark.parametrize("is_lost", [False, True], ids=["migrated", "imported again"])
def test_a_backup_of_labels_in_format_1_is_restored(used, is_lost):
    before = sound_labels(shutil.copy(used, used.with_name("copy.db")))
    if is_lost:
        used.unlink()
    backup = Path(f"{used}.backups", "labels-20270101T090000Z-123456.json.zst")
    backup.parent.mkdir()
    shutil.copy(Path(__file__).with_name("format-1-labels.json.zst"), backup)
    with Library(used) as library:
        library.import_mail([used.with_name("mail") / name for name in ("Junk", "Inbox")], "none")
        library.reset()
        assert library.restore_labels() == (backup, 8, 0)
        labelled = {row.subject: (row.label, row.origin) for row in library.messages() if row.label}
        assert labelled == {subject: given for subject, given in before.items() if given[0]}


def test_a_migration_shows_progress_and_keeps_a_copy_until_the_result_is_checked(first_format):
    copies = []
    Library(
        first_format, progress=lambda *_: copies.extend(recovery.whole_copies(first_format))
    ).close()
    assert copies[-1].name == "format-1.db" and recovery.whole_copies(first_format) == []


def test_the_copy_stays_while_the_result_fails_its_check(first_format, monkeypatch):
    with monkeypatch.context() as failing:
        failing.setattr("nbcore.training.check.problems", lambda *_: ["Wrong."])
        Library(first_format).close()
    (copy,) = recovery.whole_copies(first_format)
    assert sound_labels(copy) == sound_labels(first_format)
    assert not copy.exists()


def test_no_migration_without_its_copy_and_none_by_halves(first_format):
    def cancel(done, total):
        if total == 24:
            raise CancelledError

    before, folder = first_format.read_bytes(), Path(f"{first_format}.backups")
    with pytest.raises(CancelledError):
        Library(first_format, progress=cancel)
    shutil.rmtree(folder)
    folder.write_text("in the way")
    with pytest.raises(LibraryError, match="before updating it"):
        Library(first_format)
    assert first_format.read_bytes() == before


def test_an_old_library_can_be_read_without_being_changed(first_format):
    before = first_format.read_bytes()
    with Library(first_format, read_only=True) as library:
        assert library.stats().spam == 11
        with pytest.raises(LibraryError, match="read-only"):
            library.mark([22], "spam")
    assert first_format.read_bytes() == before


def test_filter_goes_on_working_on_an_old_library(hamlight, tmp_path):
    harm.sample(tmp_path / "library.db")
    done = hamlight("filter", input=mailbag.message())
    assert (done.stdout[:15], done.stderr) == (b"X-Hamlight: ham", b"")


def test_a_damaged_library_of_format_1_is_recovered(used):
    before = sound_labels(shutil.copy(used, used.with_name("copy.db")))
    harm.ruin(used, *harm.pages(used, "words"))
    with pytest.raises(DamagedLibraryError):
        Library(used)
    recovery.recover(used)
    assert sound_labels(used) == before
    with Library(used) as library:
        library.watches.read(*library.watches.all())
        assert subjects(library)["Offer"] == 0


def test_a_backup_of_an_older_format_is_restored_and_left_as_it_is(first_format, path):
    before = first_format.read_bytes()
    recovery.restore(first_format, path)
    assert len(sound_labels(path)) == 24 and first_format.read_bytes() == before


def database(path, statements, crashed=False):
    with closing(apsw.Connection(str(path))) as connection:
        connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, crashed)
        connection.execute(statements).fetchall()


_NEWER = "PRAGMA user_version = 99"
_FOREIGN = "PRAGMA journal_mode = WAL; CREATE TABLE notes AS SELECT 'milk'"
STRANGERS = {
    "text": lambda path: path.write_text("A shopping list\n" * 500),
    "one byte": lambda path: path.write_text("\n"),
    "database": lambda path: database(path, _FOREIGN),
    "database with a log": lambda path: database(path, _FOREIGN, crashed=True),
    "newer": lambda path: database(harm.make(path), _NEWER),
    "newer with a log": lambda path: database(harm.make(path), _NEWER, crashed=True),
}


@pytest.mark.parametrize("kind", STRANGERS)
def test_a_newer_or_foreign_file_is_refused_untouched(kind, first_format, tmp_path):
    def state():
        files = [each for each in tmp_path.rglob("*") if not each.name.endswith("-shm")]
        return {each: (each.stat().st_mode, each.is_dir() or each.read_bytes()) for each in files}

    path = tmp_path / "stranger"
    STRANGERS[kind](path)
    before = state()
    for attempt in (
        lambda: Library(path),
        lambda: Library(path, read_only=True),
        lambda: recovery.recover(path),
        lambda: recovery.restore(first_format, path),
        lambda: recovery.restore(path, first_format),
    ):
        with pytest.raises(
            LibraryError, match="newer" if "newer" in kind else "is not a"
        ) as caught:
            attempt()
        assert not isinstance(caught.value, DamagedLibraryError)
        assert state() == before
