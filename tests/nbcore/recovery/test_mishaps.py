"""What can go wrong around a library: each gives a clear message, and leaves it sound."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path, PureWindowsPath

import apsw
import pytest

from nbcore import Library
from nbcore.errors import HamlightError, LibraryError
from nbcore.mail.limits import MAX_MESSAGE_BYTES
from nbcore.sources import RawMessage
from nbcore.store.database import uri_of
from tests import mailbag
from tests.nbcore.recovery import harm
from tests.nbcore.recovery.harm import assert_refused, sound_labels, write_mbox

resource = pytest.importorskip("resource", reason="needs POSIX limits and signals")


def limited(kind, most):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (most, most))}


@pytest.fixture
def large(tmp_path):
    """Enough mail for workers, in several transactions."""
    return write_mbox(tmp_path / "large.mbox", mailbag.spam(2500, start=1000))


def test_a_disk_that_fills_during_an_import(path, large, hamlight):
    before = sound_labels(path)
    full = limited(resource.RLIMIT_FSIZE, 4_000_000)
    assert_refused(hamlight("import", large, "--label", "spam", **full), path, "full")
    assert before.items() <= sound_labels(path).items()
    assert hamlight("import", large, "--label", "spam").returncode == 0
    assert len(sound_labels(path)) == 2570


@pytest.mark.parametrize("command", ["mark ham 3 4 5", "undo", "remove 3", "backup new", "recover"])
def test_a_disk_that_is_full_already(path, hamlight, command):
    assert hamlight("mark", "ham", "7", "8", "9").returncode == 0  # something large to undo
    before = sound_labels(path)
    full = limited(resource.RLIMIT_FSIZE, 33_000)
    assert_refused(hamlight(*command.split(), cwd=path.parent, **full), "full")
    assert sound_labels(path) == before
    assert not [*path.parent.glob("new*"), *path.parent.rglob("*unfinished*")]


def test_an_import_too_large_for_the_disk_is_refused_first(path, large, monkeypatch):
    usage = shutil.disk_usage(path)._replace(free=large.stat().st_size // 2)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    before = path.read_bytes()
    with Library(path) as library, pytest.raises(LibraryError, match="MB free"):
        library.import_mail([large])
    assert path.read_bytes() == before


@pytest.fixture
def unprivileged():
    """A library that another user can reach, and the command as that user. Root ignores modes."""
    # The imports come first, since that user may not be able to read the checkout.
    script = (
        "import os, app.launcher, nbcore.cli.main, typer.rich_utils\n"
        "if os.getuid() == 0: os.setgid(65534); os.setuid(65534)\n"
        "app.launcher.main()"
    )
    with tempfile.TemporaryDirectory() as folder:
        path = harm.make(Path(folder, "library.db"))
        for each in [path.parent, *path.parent.rglob("*")] if os.getuid() == 0 else []:
            os.chown(each, 65534, 65534)

        def run(*arguments):
            command = [sys.executable, "-c", script, "--library", path, *arguments]
            return subprocess.run(command, capture_output=True, text=True)

        yield path, run


@pytest.mark.parametrize("locked", ["file", "folder", "both"])
def test_a_read_only_library_can_be_read_and_is_writable_again_afterwards(unprivileged, locked):
    path, run = unprivileged
    before = path.read_bytes()
    path.chmod(0o600 if locked == "folder" else 0o400)
    path.parent.chmod(0o700 if locked == "file" else 0o500)
    assert_refused(run("mark", "ham", "3"), path, "read-only")
    assert json.loads(run("stats", "--json").stdout)["messages"] == 70
    assert run("check").stdout == "The library is sound.\n"
    assert path.read_bytes() == before
    path.parent.chmod(0o700)
    path.chmod(0o600)
    assert run("mark", "ham", "3").stderr == ""


@harm.linux_only
def test_a_worker_that_dies(library, large):
    def kill_own_workers(done, total):
        for listing in Path("/proc/self/task").glob("*/children"):
            for pid in listing.read_text().split() if done else []:
                if b"nbcore.parsing.workers" in Path(f"/proc/{pid}/cmdline").read_bytes():
                    os.kill(int(pid), signal.SIGKILL)

    write_mbox(large, mailbag.spam(4000))
    with pytest.raises(HamlightError, match="worker process stopped"):
        library.import_mail([large], "spam", progress=kill_own_workers)
    assert library.check() == []
    library.import_mail([large], "spam")
    assert library.stats().spam == 4000


def once(action):
    """A progress callback that acts when some mail has been stored."""
    waiting = [action]
    return lambda done, total: done and waiting and waiting.pop()()


def test_a_source_that_vanishes_is_named_and_the_others_arrive(library, large, tmp_path):
    write_mbox(large, mailbag.spam(4000))
    gone = write_mbox(tmp_path / "went.mbox", mailbag.ham(5))
    stays = write_mbox(tmp_path / "witness.mbox", mailbag.ham(5, start=5))
    summary = library.import_mail([large, gone, stays], progress=once(gone.unlink))
    assert summary.added == 4005
    assert [skipped.source for skipped in summary.skipped] == [str(gone)]
    assert library.check() == []


@pytest.mark.parametrize("cut", [30, 90, 200, -40, -2])
def test_a_source_that_is_still_being_written_ends_up_whole_and_once(library, tmp_path, cut):
    first, last = mailbag.ham(3), mailbag.ham(1, start=3)
    inbox = tmp_path / "inbox"
    inbox.write_bytes(mailbag.mbox(first) + mailbag.mbox(last)[:cut])
    library.import_mail([inbox], "ham")
    write_mbox(inbox, first + last)
    library.import_mail([inbox], "ham")
    assert sorted(library.raw(id).strip() for id in library.ids()) == sorted(
        raw.strip() for raw in first + last
    )
    assert library.check() == []


@harm.linux_only
def test_oversize_mail_is_refused_by_name_within_a_memory_cap(path, hamlight, tmp_path):
    folder = tmp_path / "mail"
    folder.mkdir()
    for name, around in (("huge.eml", bytes), ("holds-huge.mbox", mailbag.mbox)):
        with (folder / name).open("wb") as file:
            huge = [*mailbag.ham(1, start=200), mailbag.message("Huge")]
            file.write(huge[1] if around is bytes else around(huge))
            file.seek(5 * MAX_MESSAGE_BYTES)  # a hole, which takes no room on the disk
            file.write(b"\n\n" + (b"" if around is bytes else around(mailbag.ham(1, start=201))))
    opening = gzip.compress(mailbag.mbox([mailbag.message("Bomb")]))
    (folder / "bomb.mbox.gz").write_bytes(opening + gzip.compress(b"a" * 10_000_000) * 300)
    write_mbox(folder / "plain.mbox", mailbag.ham(3, start=300))
    result = hamlight("import", folder, "--json", **limited(resource.RLIMIT_DATA, 700_000_000))
    assert result.stderr == ""
    summary = json.loads(result.stdout)
    assert summary["added"] == 5
    assert all("limit" in each["reason"] for each in summary["skipped"])
    named = {Path(each["source"]).name.partition("#")[0] for each in summary["skipped"]}
    assert named == {"huge.eml", "holds-huge.mbox", "bomb.mbox.gz"}
    assert len(sound_labels(path)) == 75


def test_commands_that_all_start_at_once_make_one_library(command_line, tmp_path):
    boxes = [write_mbox(tmp_path / f"{n}.mbox", mailbag.spam(300, start=150 * n)) for n in range(4)]
    running = [harm.start([*command_line, "import", box, "--label", "spam"]) for box in boxes]
    assert [process.communicate()[1] for process in running] == [""] * 4
    assert list(sound_labels(tmp_path / "library.db").values()) == [("spam", "folder")] * 750


def test_commands_work_on_one_library_at_once(path, large, command_line):
    commands = [
        ["import", large, "--label", "spam"],
        ["mark", "ham", *range(3, 25)],
        ["mark", "spam", 40],
        ["remove", 50],
        ["list", "--order", "score"],
        ["check"],
        ["backup", path.with_name("backup.db")],
    ]
    with Library(path) as window:
        running = [harm.start([*command_line, *command]) for command in commands]
        window.mark([41], "spam")
        assert [process.communicate()[1] for process in running] == [""] * len(commands)
        assert window.changes()
        assert window.labels([3, 24, 40, 41]) == ["ham", "ham", "spam", "spam"]
        assert window.stats().messages == 2569 and window.check() == []
    assert len(sound_labels(path.with_name("backup.db"))) >= 69


def test_listing_and_exporting_go_on_beside_a_removal(path, tmp_path, monkeypatch):
    monkeypatch.setattr("nbcore.library._ROWS_AT_A_TIME", 20)
    with Library(path) as library, Library(path) as other:
        listing = library.iter_messages(order="score")
        first = next(listing)
        other.remove([first.id, other.messages(order="score")[-1].id])
        assert (len(list(listing)), first.text) == (68, "")
        ids = library.ids().tolist()
        remove = once(lambda: other.remove([ids[5], ids[50]]))
        assert library.export(ids, tmp_path / "out", progress=remove) == 66


def test_a_row_can_be_read_after_its_library_has_closed(path):
    with Library(path) as library:
        (row,) = library.messages(limit=1)
        text = row.text
    assert row.text == text != ""


def test_a_row_says_that_its_library_in_memory_has_closed():
    with Library(None) as library:
        library.receive([RawMessage(mailbag.message(), "")])
        (row,) = library.messages()
    with pytest.raises(HamlightError, match="only in memory"):
        len(row.text)


@pytest.mark.parametrize("attempt", range(5))
def test_libraries_that_are_made_at_the_same_moment_are_one(tmp_path, attempt):
    start = threading.Barrier(6)

    def make(number):
        start.wait()
        with Library(tmp_path / "library.db") as library:
            library.rules.set(f"{number}.example", "ham")

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(make, range(6)))
    with Library(tmp_path / "library.db") as library:
        assert len(library.rules.all()) == 6


def test_removal_says_so_if_the_text_is_still_in_the_log(path, monkeypatch):
    monkeypatch.setattr("nbcore.store.database._WAIT_FOR_WRITER_MS", 50)
    with Library(path) as library, closing(apsw.Connection(str(path))) as reader:
        reader.execute("BEGIN; SELECT count(*) FROM messages").fetchall()
        with pytest.raises(LibraryError, match="was removed, but its text is still in"):
            library.remove([3])
        assert library.rows([3]) == []


@harm.linux_only
def test_a_path_that_is_not_utf8_works_or_is_refused_plainly(path, hamlight):
    odd = path.with_name(os.fsdecode(b"caf\xe9 #1?.db"))
    assert hamlight("backup", odd).returncode == 0
    for command in ("mark ham 3", "check", "backups", "restore-labels"):
        assert hamlight("--library", odd, *command.split()).stderr == ""
    assert hamlight("restore", odd).returncode == 0
    assert_refused(hamlight("--library", odd, "recover"), "not valid UTF-8")


def test_a_windows_network_path_has_no_host_in_its_uri():
    assert uri_of(PureWindowsPath(r"\\nas\mail\a b.db")) == "file:////nas/mail/a%20b.db"
    assert uri_of(PureWindowsPath(r"C:\mail\a.db")) == "file:///C:/mail/a.db"
