import pytest

from nbcore.errors import HamlightError
from nbcore.sources import find_folders
from tests import mailbag
from tests.nbcore.imap.syncing import ham, row_of, spam


def read(library):
    return [id for each in library.watches.all() for id in library.watches.read(each).arrived]


def subjects(library, ids):
    return [row.subject for row in library.rows(ids)]


@pytest.fixture
def received(library, monkeypatch):
    """Every message that a watch has read."""
    seen, receive = [], library.receive
    monkeypatch.setattr(library, "receive", lambda mail: seen.extend(mail) or receive(mail))
    return seen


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
    first = file.stat().st_ctime_ns
    while file.stat().st_ctime_ns == first:  # the file system's clock is coarse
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
