"""docs/commands.md is complete, and its examples run."""

import doctest
import inspect
import re
import shlex
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name

import pytest

from tests import mailbag
from tests.nbcore.looking import write

PAGE = (Path(__file__).parents[3] / "docs/commands.md").read_text("utf-8")


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL))


@pytest.fixture
def mail(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "Junk.mbox", mailbag.mbox(mailbag.spam(30)))
    write(tmp_path / "Archive.mbox", mailbag.mbox(mailbag.ham(30)))
    write(tmp_path / "Inbox.mbox", mailbag.mbox(mailbag.ham(20, start=30)))
    pitch = " ".join(mailbag.SPAM_WORDS)
    write(tmp_path / "offer.eml", mailbag.message("Claim your prize", pitch))


def test_the_commands_print_what_the_page_shows(command, mail):
    examples = re.findall(r"^\$ hamlight (.*)\n((?:[^$].*\n)*)", blocks("console"), re.MULTILINE)
    assert examples
    for line, shown in examples:
        status, out, err = command(*shlex.split(line))
        assert (status, err) == (0, "")
        assert doctest.OutputChecker().check_output(shown, out, doctest.ELLIPSIS), out


def test_the_python_prints_what_its_comments_say(mail, capsys):
    exec(blocks("python"), {})
    assert capsys.readouterr().out.split() == re.findall(r"print.*# (.*)", blocks("python")) != []


def options_in(text):
    """A switch counts once, whether or not its negative form is shown."""
    return set(re.findall(r"--(?:no-)?([a-z-]+)", text)) - {"help"}


def real_commands(command, *path):
    """Each command and its options, as --help shows them."""
    shown = re.sub(r"\x1b\[[\d;]*m", "", command(*path, "--help").out)
    names = re.findall(r"^\W{2}([a-z-]+)  ", shown.partition("Commands")[2], re.MULTILINE)
    for name in names:
        yield from real_commands(command, *path, name)
    if not names:
        options = re.findall(r"^\W[ *]{1,4}(--\S+)", shown, re.MULTILINE)
        yield " ".join(path), options_in(" ".join(options))


def test_the_page_has_every_command_with_exactly_its_options(command):
    name = r"[a-z-]+(?: [a-z]+(?=[ `]))?"
    rows = re.findall(rf"^\| `({name})([^`]*)` \|", PAGE.partition("## JSON")[0], re.MULTILINE)
    listed = {name: set() for name, _ in rows}
    for name, usage in rows:
        listed[name] |= options_in(usage)
    assert listed == dict(real_commands(command))


def test_the_calls_have_the_parameters_that_the_page_gives(library):
    calls = re.findall(r"`([a-z_.]+)\((.*?)\)`", PAGE.partition("## Python")[2])
    assert calls
    for name, given in calls:
        called = resolve_name(name) if name.startswith("nbcore.") else attrgetter(name)(library)
        parameters = inspect.signature(called).parameters.values()
        real = [
            each.name if each.default is each.empty else f"{each.name}={each.default!r}"
            for each in parameters
        ]
        assert ", ".join(real).startswith(given.replace('"', "'")), name
