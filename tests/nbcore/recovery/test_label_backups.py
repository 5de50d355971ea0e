import os
from datetime import UTC, datetime, timedelta

import pytest

from nbcore import Library, recovery
from nbcore.errors import HamlightError
from nbcore.store import label_backups
from nbcore.store.packing import unpack
from tests import mailbag
from tests.nbcore.recovery.harm import labels_in, sound_labels


def test_labels_go_back_onto_mail_that_is_imported_again(path, hamlight):
    before = sound_labels(path)
    path.unlink()
    spam, ham, rest = sorted(path.parent.glob("*.mbox"))
    hamlight("import", ham, "--label", "ham")  # a new library, which makes its own backups
    assert "Not in the library: 31 labelled messages" in hamlight("restore-labels").stdout
    hamlight("import", rest, spam)
    assert "Put back 31 labels" in hamlight("restore-labels").stdout
    assert sound_labels(path) == before
    with Library(path) as library:
        assert (library.rules.all(), library.caution) == ({"example.org": "ham"}, 0.8)
    assert "61 labels" in hamlight("backups").stdout


def test_what_was_set_since_is_not_overturned_and_putting_back_can_be_undone(path):
    with Library(path) as library:
        library.reset()
        library.mark([5], "ham")
        library.rules.set("example.org", "spam")
        library.caution = 0.1
    with Library(path) as library:
        before = labels_in(library)
        assert library.restore_labels().labelled == 60
        assert library.labels([1, 2, 5, 6]) == ["ham", None, "ham", "spam"]
        assert (library.rules.all(), library.caution) == ({"example.org": "spam"}, 0.1)
        assert library.undo() and library.undo()
        assert {key: value for key, value in labels_in(library).items() if value[0]} == {
            key: value for key, value in before.items() if value[0]
        }
        assert library.check() == []


def test_they_are_small_and_hold_no_mail_text(path):
    (backup,) = recovery.label_backups(path)
    assert backup.labels == 61 and backup.path.stat().st_size < 30 * 61
    text = unpack(backup.path.read_bytes()).decode().lower()
    assert not [word for word in mailbag.SPAM_WORDS + mailbag.HAM_WORDS if word in text]


def test_a_year_of_backups_is_thinned_but_not_the_one_before_a_loss(trained, monkeypatch):
    class Clock(datetime):
        time = datetime(2030, 1, 1, tzinfo=UTC)

        @classmethod
        def now(cls, zone):
            return cls.time

    monkeypatch.setattr(label_backups, "datetime", Clock)
    trained.rescore()
    trained.reset()
    for step in range(1, 121):
        Clock.time += timedelta(days=4) if step < 90 else timedelta(hours=5)
        trained.caution = step / 1000
        trained.rescore()
    kept = recovery.label_backups(trained.path)
    assert 10 <= len(kept) <= 15
    assert kept[0].made == Clock.time and kept[-2].made < Clock.time - timedelta(days=50)
    assert kept[-1].labels == 60


@pytest.mark.parametrize("loss", ["clicks", "an import that disagrees"])
def test_the_backup_from_before_labels_were_taken_off_is_kept(trained, loss):
    trained.rescore()
    if loss == "clicks":
        trained.mark(range(1, 31), None)
    else:
        mailbag.add(trained, mailbag.spam(30), "ham")
    trained.rescore()
    assert [each.labels for each in recovery.label_backups(trained.path)] == [30, 60]


def test_many_labels_wait_for_closing_and_nothing_new_makes_nothing(path, monkeypatch):
    monkeypatch.setattr(label_backups, "_FEW_LABELS", 10)
    (first,) = recovery.label_backups(path)
    os.utime(first.path, (0, 0))
    Library(path).close()
    with Library(path) as library:
        library.mark([2], "spam")
        library.rescore()
        assert recovery.label_backups(path) == [first]
    assert recovery.label_backups(path)[0].labels == 62


def test_a_backup_made_with_the_clock_ahead_is_not_preferred_for_good(path, monkeypatch):
    class Ahead(datetime):
        @classmethod
        def now(cls, zone):
            return datetime(2090, 1, 1, tzinfo=UTC)

    with monkeypatch.context() as wrong, Library(path) as library:
        wrong.setattr(label_backups, "datetime", Ahead)
        library.mark([40], "spam")
    with Library(path) as library:
        library.mark([40], "ham")
        library.mark([41], "spam")
    before = sound_labels(path)
    path.unlink()
    with Library(path) as library:
        library.import_mail(path.parent.glob("*.mbox"))
        library.restore_labels()
    assert sound_labels(path) == before


def test_a_backup_that_cannot_be_written_or_read_stops_nothing(path, tmp_path):
    (backup,) = recovery.label_backups(path)
    backup.path.write_bytes(b"ruined")
    with Library(path) as library:
        with pytest.raises(HamlightError, match="is not a backup of labels"):
            library.restore_labels(backup.path)
        with pytest.raises(HamlightError, match="no backups"):
            library.restore_labels()
    (tmp_path / "other.db.backups").write_text("in the way")
    with Library(tmp_path / "other.db") as library:
        library.caution = 0.3
