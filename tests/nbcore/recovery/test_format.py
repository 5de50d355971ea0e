import shutil
from contextlib import closing
from pathlib import Path

import apsw
import pytest

from nbcore import Library, recovery
from nbcore.errors import DamagedLibraryError, LibraryError
from nbcore.store import schema
from nbcore.store.packing import unpack
from tests.nbcore.recovery import harm, victim
from tests.nbcore.recovery.harm import sound_labels


@pytest.fixture
def first_format(tmp_path):
    """A copy of the library that scripts/make_format_sample.py wrote."""
    path = tmp_path / "old.db"
    path.write_bytes(unpack(Path(__file__).with_name("format-1.db.zst").read_bytes()))
    return path


def test_a_library_of_the_first_format_still_works(first_format):
    with Library(first_format) as library:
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


def test_the_tables_change_only_with_a_migration(first_format, library):
    sql = "SELECT m.name, c.name FROM sqlite_schema m LEFT JOIN pragma_table_info(m.name) c"
    with Library(first_format) as old:
        assert set(old.db.rows(sql)) == set(library.db.rows(sql))


def test_a_copy_is_made_before_a_migration(path, monkeypatch):
    before = sound_labels(path)
    with monkeypatch.context() as newer:
        newer.setattr(schema, "MIGRATIONS", [victim.migration])
        with pytest.raises(LibraryError, match="opened once"):
            Library(path, read_only=True)
        assert sound_labels(path) == before
        (copy,) = recovery.whole_copies(path)
    assert sound_labels(copy) == before
    with pytest.raises(LibraryError, match="newer"):
        Library(path)


def test_no_migration_without_its_copy_and_none_by_halves(path, monkeypatch):
    def fail(db):
        raise LibraryError("Halfway")

    before, folder = path.read_bytes(), Path(f"{path}.backups")
    monkeypatch.setattr(schema, "MIGRATIONS", [victim.migration, fail])
    with pytest.raises(LibraryError, match="Halfway"):
        Library(path)
    shutil.rmtree(folder)
    folder.write_text("in the way")
    with pytest.raises(LibraryError, match="before updating it"):
        Library(path)
    assert path.read_bytes() == before


def test_a_backup_of_an_older_format_is_restored_and_left_as_it_is(first_format, path, monkeypatch):
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, victim.migration])
    before = first_format.read_bytes()
    recovery.restore(first_format, path)
    assert len(sound_labels(path)) == 24 and first_format.read_bytes() == before


def database(path, sql, crashed=False):
    with closing(apsw.Connection(str(path))) as connection:
        connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, crashed)
        connection.execute(sql).fetchall()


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
