import pytest

from nbcore.errors import HamlightError
from nbcore.sources import find_folders
from nbcore.sources.unpacking import open_unpacked
from tests import mailbag
from tests.nbcore.imap.syncing import ham, row_of, spam
from tests.nbcore.looking import count_parsing, write


def read(library):
    return [id for each in library.watches.all() for id in library.watches.read(each).arrived]


def subjects(library, ids):
    return [row.subject for row in library.rows(ids)]


@pytest.fixture
def received(monkeypatch):
    return count_parsing(monkeypatch)


def test_a_file_that_was_locked_is_read_later(library, tmp_path, monkeypatch):
    def open_unless_locked(path):
        if path.stem == "Late":
            raise PermissionError(13, "Permission denied")
        return open_unpacked(path)

    (tmp_path / "saved").mkdir()
    for subject in ("Early", "Late"):
        (tmp_path / "saved" / f"{subject}.eml").write_bytes(ham(subject))
    library.watches.add(tmp_path / "saved")
    with monkeypatch.context() as locked:
        locked.setattr("nbcore.sources.files.open_unpacked", open_unless_locked)
        assert subjects(library, read(library)) == ["Early"]
    assert subjects(library, read(library)) == ["Late"]


def test_only_what_is_appended_is_read(library, tmp_path, received):
    inbox = tmp_path / "Inbox"
    inbox.write_bytes(mailbag.mbox(mailbag.ham(5)))
    library.watches.add(inbox)
    assert len(read(library)) == 5
    with inbox.open("ab") as file:
        file.write(mailbag.mbox([spam("New")]))
    assert subjects(library, read(library)) == ["New"]
    assert read(library) == [] and len(received) == 6
    assert library.next_undo() is None


def test_a_mailbox_may_be_compacted_vanish_and_come_back(library, tmp_path):
    inbox, old = tmp_path / "Inbox", mailbag.ham(5)
    inbox.write_bytes(mailbag.mbox(old))
    library.watches.add(inbox)
    read(library)
    inbox.unlink()
    assert library.watches.read(*library.watches.all()).skipped
    compacted = mailbag.mbox([old[1], spam("New"), old[4]])
    inbox.write_bytes(compacted)
    assert subjects(library, read(library)) == ["New"]
    assert library.stats().messages == 6 and inbox.read_bytes() == compacted


def test_a_message_that_was_half_written_ends_up_whole_and_once(library, tmp_path):
    inbox, whole = tmp_path / "Inbox", mailbag.mbox([ham("First"), ham("Slow")])
    inbox.write_bytes(whole[:-100])
    library.watches.add(inbox)
    read(library)
    inbox.write_bytes(whole)
    read(library)
    assert library.raw(row_of(library, "Slow").id) == ham("Slow")


def test_new_maildir_mail_is_labelled_by_flags_and_never_by_junk(library, tmp_path, received):
    for folder in ("cur", "new", ".Junk/cur", ".Junk/new"):
        (tmp_path / "Mail" / folder).mkdir(parents=True)
    library.watches.add(tmp_path / "Mail")
    (tmp_path / "Mail/.Junk/new/1.host").write_bytes(spam("Junked"))
    (tmp_path / "Mail/cur/2.host!2,RS").write_bytes(ham("Answered"))
    read(library)
    read(library)
    assert [row_of(library, each).label for each in ("Junked", "Answered")] == [None, "ham"]
    assert len(received) == 2


def test_a_file_name_that_is_used_again_is_read_again(library, tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    (file := folder / "1").write_bytes(ham("First"))
    library.watches.add(folder)
    read(library)
    first = file.stat().st_mtime_ns
    while file.stat().st_mtime_ns == first:  # the file system's clock is coarse
        file.unlink()
        file.write_bytes(ham("Second"))
    assert subjects(library, read(library)) == ["Second"]


def test_of_an_imports_choices_skip_lasts_and_all_ham_does_not(library, tmp_path):
    (mail := tmp_path / "Mail").mkdir()
    (mail / "Inbox").write_bytes(mailbag.mbox([spam("Arrived")]))
    (mail / "Private").write_bytes(mailbag.mbox([ham("Secret")]))
    keys = {folder.path.name: folder.key for folder in find_folders([mail])[0]}
    library.watches.add(mail, folder_labels={keys["Inbox"]: "ham", keys["Private"]: "skip"})
    read(library)
    assert [(row.subject, row.label) for row in library.messages()] == [("Arrived", None)]


def test_a_training_folder_labels_all_but_hamlights_own_verdicts(library, tmp_path):
    path = tmp_path / "Train"
    path.write_bytes(mailbag.mbox([spam("Mine"), spam("Stamped", x_hamlight="spam; p=1.0")]))
    library.watches.add(path, "spam")
    read(library)
    assert [row_of(library, each).label for each in ("Mine", "Stamped")] == ["spam", None]
    library.watches.remove(path)
    with pytest.raises(HamlightError, match="not being watched"):
        library.watches.remove(path)


def where(library):
    return {row.subject: [each.folder for each in row.folders] for row in library.messages()}


def test_it_knows_where_each_message_is_now(library, tmp_path, received):
    inbox = write(tmp_path / "Mail/Inbox", mailbag.mbox([ham("Filed"), ham("Stays"), ham("Goes")]))
    file = write(tmp_path / "Mail/Notes/cur/1.host!2,", ham("Note"))
    library.watches.add(inbox.parent)
    read(library)
    assert where(library) == {"Note": ["Mail/Notes"]} | {
        subject: ["Mail/Inbox"] for subject in ("Filed", "Stays", "Goes")
    }
    write(inbox, mailbag.mbox([ham("Stays")]))
    write(inbox.with_name("Junk"), mailbag.mbox([ham("Filed")]))
    file.unlink()
    read(library)
    assert where(library) == {
        "Filed": ["Mail/Junk"],
        "Stays": ["Mail/Inbox"],
        "Goes": [],
        "Note": [],
    }
    filed = library.locations(row_of(library, "Filed").id)
    assert [(each.role, each.present) for each in filed] == [("inbox", False), ("junk", True)]


def test_undoing_an_import_keeps_what_a_watch_delivered(library, tmp_path):
    mailbag.add(library, [ham("Both"), ham("Imported")], "ham")
    library.watches.add(write(tmp_path / "Inbox", mailbag.mbox([ham("Both")])))
    read(library)
    library.undo()
    assert [(row.subject, row.label) for row in library.messages()] == [("Both", None)]


@pytest.mark.parametrize("read_first", [False, True])
def test_a_watch_does_not_bring_an_undone_import_back(library, tmp_path, read_first):
    inbox = write(tmp_path / "Mail/Inbox", mailbag.mbox([ham("Old")]))
    library.import_mail([inbox.parent])
    library.watches.add(inbox.parent)
    if read_first:
        read(library)
    library.undo()
    for mail in (["New", "Old"], ["Old", "New"]):
        write(inbox, mailbag.mbox(map(ham, mail)))
        read(library)
        assert where(library) == {"New": ["Mail/Inbox"]}
        library.mark(library.ids(), "ham")  # which ends any redo
    library.watches.remove(inbox.parent)
    library.watches.add(inbox.parent)
    assert subjects(library, read(library)) == ["Old"]


def test_a_message_and_its_label_arrive_together_or_not_at_all(library, tmp_path, monkeypatch):
    library.watches.add(write(tmp_path / "Train", mailbag.mbox([spam("Mine")])), "spam")
    with monkeypatch.context() as failing, pytest.raises(TypeError):
        failing.setattr("nbcore.store.labels.save", None)
        read(library)
    assert library.stats().messages == 0
    assert library.labels(read(library)) == ["spam"]


def test_what_a_watch_leaves_out_is_named(library, tmp_path):
    deep = mailbag.message("Deep", "<div>" * 6000, content_type="text/html")
    library.watches.add(write(tmp_path / "Mail/Inbox", mailbag.mbox([deep, ham("Fine")])).parent)
    write(tmp_path / "Mail/photo.bin", bytes(100))
    summary = library.watches.read(*library.watches.all())
    assert [each.source.rpartition("Mail")[2][1:] for each in summary.skipped] == [
        "photo.bin",
        "Inbox#1",
    ]
