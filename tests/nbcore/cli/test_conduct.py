"""How commands fail, find their library and treat the terminal."""

import json
import os
import subprocess
import sys
import unicodedata
from contextlib import suppress

import pytest

from nbcore import default_library_path
from tests import mailbag
from tests.nbcore.looking import receive, teach, write


@pytest.mark.parametrize(
    "arguments",
    [
        "frobnicate",
        "import",
        "import a --label maybe",
        "mark spam",
        "mark maybe 1",
        "mark spam one",
        "list --only everything",
        "list --limit -1",
        "classify --model worked",
        "explain",
        "caution 2",
    ],
)
def test_wrong_usage_gives_status_2(command, tmp_path, arguments):
    outcome = command(*arguments.split())
    assert (outcome.status, outcome.out, bool(outcome.err)) == (2, "", True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("import absent.mbox", "absent.mbox"),
        ("import notes.txt", "notes.txt"),
        ("classify absent.mbox", "absent.mbox"),
        ("classify", "no message"),
        ("mark spam 999", "999"),
        ("remove 999", "999"),
        ("reset", "--yes"),
        ("explain 999", "999"),
        ("explain absent.eml", "absent.eml"),
        ("explain two.mbox", "one message"),
        ("evaluate absent", "absent"),
        ("evaluate notes.txt", "line 1"),
        ("evaluate index", "lost.eml"),
        ("--library notes.txt stats", "not a Hamlight library"),
        ("--library . stats", "library"),
    ],
)
def test_a_failure_gives_status_1_and_names_its_cause(command, tmp_path, arguments, named):
    notes = write(tmp_path / "notes.txt", b"Buy milk.\n")
    write(tmp_path / "two.mbox", mailbag.mbox(mailbag.ham(2)))
    write(tmp_path / "index", b"ham two.mbox\nspam lost.eml\n")
    outcome = command(*arguments.split())
    assert (outcome.status, outcome.out) == (1, "")
    assert named in outcome.err.splitlines()[-1]
    assert notes.read_bytes() == b"Buy milk.\n"


def test_the_window_opens_on_the_option_else_the_variable_else_the_users_own(
    command, tmp_path, monkeypatch
):
    def note(library, in_tray):
        opened.append(library)

    opened = []
    command("--library", tmp_path / "chosen.db", open_window=note)
    command(open_window=note)
    monkeypatch.delenv("HAMLIGHT_LIBRARY")
    command(open_window=note)
    assert opened == [tmp_path / "chosen.db", tmp_path / "library.db", default_library_path()]
    assert tmp_path not in opened[2].parents


def test_mail_cannot_send_controls_to_the_terminal(command, library, tmp_path):
    controls = "a\x1b[2J\x1b]0;title\x07\x08\x7f\x9b31m\u202e\u2066\u200fz"
    raw = mailbag.message(controls, controls, f'"{controls}" <{controls}@x.test>', x_a=controls)
    teach(library, [raw], mailbag.ham(1))
    name = "\x1b[2J" if os.name == "posix" else "plain"  # Windows has no such file names
    write(tmp_path / f"mail/{name}.eml", raw)
    write(tmp_path / f"mail/{name}.png", bytes(100))
    for arguments in (
        *(["list", "--text"], ["list", "--text", "--json"], ["explain", 1]),
        *(["import", "mail"], ["classify", "mail"], ["classify", f"absent{name}"]),
    ):
        _, out, err = command(*arguments)
        unseen = {each for each in out + err if unicodedata.category(each) in ("Cc", "Cf")}
        assert unseen == {"\n"}, arguments


def test_a_real_process_reads_standard_input_and_loads_no_qt(hamlight, trained):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "PYTHONIOENCODING": "ascii"}
    done = hamlight("classify", input=mailbag.message("Grüße 中奖"), env=environment)
    assert (done.returncode, b"Gr??e" in done.stdout) == (0, True)
    assert b"nbcore.cli.main" in done.stderr
    assert b"PySide6" not in done.stderr


def test_the_filter_loads_no_other_command_and_no_reader_of_files(hamlight, trained):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    loaded = hamlight("filter", input=mailbag.message(), env=environment).stderr
    assert b"nbcore.library" in loaded
    assert b"nbcore.imap" not in loaded and b"nbcore.sources.splitter" not in loaded


def test_a_real_process_fails_with_one_line(hamlight):
    done = hamlight("mark", "spam", 7)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "hamlight: There is no message 7.\n"


@pytest.mark.parametrize("arguments", [["stats"], ["list", "--text"]], ids=["short", "long"])
def test_a_closed_pipe_ends_a_command_quietly(command_line, library, arguments, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    receive(library, mailbag.ham(100))
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        done = subprocess.run([*command_line, *arguments], stdout=pipe, stderr=subprocess.PIPE)
    assert done.stderr == b""
    assert done.returncode in (0, 1)


@pytest.mark.skipif(os.name != "posix", reason="it needs a pseudo-terminal")
def test_progress_goes_to_standard_error_when_that_is_a_terminal(command_line, tmp_path):
    path = write(tmp_path / "a.mbox", mailbag.mbox(mailbag.ham(3)))
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [*command_line, "import", path, "--json"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    ) as process:
        os.close(terminal)
        shown = b""
        with os.fdopen(screen, "rb", 0) as reader, suppress(OSError):  # Linux's end of file
            while more := reader.read(4096):
                shown += more
        assert json.load(process.stdout)["added"] == 3
    assert b"Importing" in shown


def test_a_script_needs_no_main_guard_even_when_workers_start(tmp_path):
    write(tmp_path / "Inbox.mbox", mailbag.mbox(mailbag.ham(800)))
    script = """
import sys
from nbcore import Library
print("started")
with Library("mail.db") as library:
    print(library.import_mail(["Inbox.mbox"], label="none").added, "PySide6" in sys.modules)
"""
    write(tmp_path / "script.py", script.encode())
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("started\n800 False\n", "")


def test_stats_counts_by_the_labels_of_now(command, trained):
    trained.mark(trained.ids("ham")[:25], "spam")
    trained.close()
    (stats,) = command("stats", "--json").objects
    assert not stats["updating"]
    for view in ("spam", "ham", "unsure"):
        assert stats["views"][view] == len(command("list", "--only", view, "--json").objects)


def test_stats_names_only_the_labels_that_are_missing(command, library):
    mailbag.add(library, mailbag.spam(9), "spam")
    assert "Verdicts begin after 5 more ham labels." in command("stats").out
