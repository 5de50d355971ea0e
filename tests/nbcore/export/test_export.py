import os

import pytest

from nbcore import Library
from nbcore.errors import CancelledError, HamlightError
from nbcore.sources import RawMessage
from tests import mailbag

KINDS = ["mbox", "maildir", "eml"]
AWKWARD = [
    mailbag.message("../../x\0:*?", "From here\n>From there\n\nFrom a@b Mon Mar  2 09:00:00 2026"),
    mailbag.message("Windows", "one\n\nFrom two\n\n").replace(b"\n", b"\r\n"),
    mailbag.message("Attached", "AAEC/w==", content_type="application/pdf", date="never"),
    mailbag.message("Ancient", date="Mon, 1 Jan 1900 00:00:00 +0000"),
]


def stored(library):
    return sorted(library.raw(id) for id in library.ids())


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out" / "spam.mbox"


@pytest.mark.parametrize("kind", KINDS)
def test_an_export_imports_again_byte_for_byte_and_is_private(library, out, kind):
    ids = library.receive(RawMessage(raw, "somewhere") for raw in AWKWARD)
    assert library.export(ids, out, kind) == len(AWKWARD)
    with Library(None) as other:
        other.import_mail([out], "none")
        assert stored(other) == sorted(AWKWARD)
    assert list(out.parent.iterdir()) == [out]
    for path in out.parent.rglob("*"):
        assert os.name != "posix" or not path.stat().st_mode & 0o077
        assert "Windows" not in path.name


@pytest.mark.parametrize("kind", KINDS)
def test_oddly_written_mail_imports_again_as_the_same_messages(library, out, kind, pytestconfig):
    library.import_mail([pytestconfig.rootpath / "tests/nbcore/sources/cases"], "none")
    odd = [
        b"From a@b Mon Mar  2 09:00:00 2026\n" + mailbag.message("Enveloped"),
        b"\xef\xbb\xbf" + mailbag.message("Marked"),
        mailbag.message("Old Mac", "one\n\nFrom two").replace(b"\n", b"\r"),
        mailbag.message("Unended").rstrip(),
        b"Subject: Bare\n\nText\n",
    ]
    library.receive(RawMessage(raw, "somewhere") for raw in odd)
    library.export(library.ids(), out, kind)
    with Library(None) as other:
        other.import_mail([out], "none")
        before, after = ([(r.subject, r.text) for r in e.messages()] for e in (library, other))
    assert sorted(before) == sorted(after)


def test_verdicts_do_not_become_labels_by_way_of_a_file_called_spam(trained, hamlight, out):
    confirmed = mailbag.message("Confirmed", x_hamlight="spam; p=0.99")
    trained.mark(trained.receive([RawMessage(confirmed, "procmail")]), "spam")
    rows = trained.messages("spam")
    assert None in [row.label for row in rows]
    assert hamlight("export", "spam", out).returncode == 0
    with Library(None) as other:
        other.import_mail([out])
        assert {r.subject: r.label for r in other.messages()} == {r.subject: r.label for r in rows}
    summary = trained.import_mail([out])
    assert (summary.added, summary.spam) == (0, 0)


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_is_overwritten_silently(trained, out, kind):
    trained.export(trained.ids("ham"), out, kind)
    with pytest.raises(HamlightError, match="already exists"):
        trained.export(trained.ids("spam"), out, kind)


def test_only_an_mbox_is_overwritten_on_request(trained, out):
    out.write_text("Old")
    assert trained.export(trained.ids()[:1], out, overwrite=True) == 1
    assert out.read_bytes().startswith(b"From ")
    own_files = [(f"{trained.path}{ending}", "mbox") for ending in ("", "-wal", "-shm")]
    for destination, kind in [*own_files, (out.parent, "mbox"), (out.parent, "eml")]:
        with pytest.raises(HamlightError):
            trained.export(trained.ids(), destination, kind, overwrite=True)


@pytest.mark.parametrize("kind", KINDS)
def test_a_cancelled_export_leaves_nothing(trained, out, kind):
    def cancel(done, total):
        if done:
            raise CancelledError

    with pytest.raises(CancelledError):
        trained.export(trained.ids(), out, kind, progress=cancel)
    assert list(out.parent.iterdir()) == []


def test_a_file_made_during_the_export_is_kept(trained, out):
    with pytest.raises(HamlightError, match="Cannot write"):
        trained.export(trained.ids()[:1], out, progress=lambda *_: out.write_text("Theirs"))
    assert out.read_text() == "Theirs"
