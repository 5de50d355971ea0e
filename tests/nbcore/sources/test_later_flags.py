"""A star or a reply given later reaches a watched folder, wherever its program keeps flags."""

import pytest

from tests.nbcore.sources.making import THUNDERBIRD, delivered, emlx, labels, mailbox, write

ONE, TWO, NEW = (delivered(subject, "word\n" * 400) for subject in ("one", "two", "new"))


def thunderbird(status, *more):
    messages = (b"X-Mozilla-Status: %b\n" % status + ONE, b"X-Mozilla-Status: 0000\n" + TWO, *more)
    return {"Inbox": mailbox(*messages, separator=THUNDERBIRD)}


def proton(labels):
    return {"1.metadata.json": b'{"Payload": {"LabelIDs": [%b]}}' % labels}


CHANGES = {  # the files at first, and those that are then written
    "mbox": (thunderbird(b"0000"), thunderbird(b"0005")),
    "mbox with new mail": (thunderbird(b"0000"), thunderbird(b"0003", NEW)),
    "emlx": ({"1.emlx": emlx(ONE), "2.emlx": emlx(TWO)}, {"1.emlx": emlx(ONE, 16)}),
    "MH": ({"1": ONE, "2": TWO}, {".mh_sequences": b"replied: 1\n"}),
    "Proton": ({"1.eml": ONE, "2.eml": TWO} | proton(b'"0"'), proton(b'"0", "10"')),
}


def look(library):
    library.watches.read(*library.watches.all())
    return {subject: label for subject, label in labels(library).items() if subject != "new"}


@pytest.mark.parametrize("kind", CHANGES)
def test_flags_that_are_rewritten(library, tmp_path, kind):
    before, after = CHANGES[kind]
    library.watches.add(write(tmp_path / "mail", before))
    assert look(library) == {"one": None, "two": None}
    write(tmp_path / "mail", after)
    assert look(library) == {"one": "ham", "two": None}


def test_a_maildir_file_that_is_renamed(library, tmp_path):
    maildir = write(tmp_path / "mail", {"cur/1!2,S": ONE, "cur/2!2,S": TWO})
    library.watches.add(maildir)
    assert look(library) == {"one": None, "two": None}
    (maildir / "cur/1!2,S").rename(maildir / "cur/1!2,FS")
    assert look(library) == {"one": "ham", "two": None}
