"""Ways to look at a library from outside, and to damage it."""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import apsw
import pytest

from nbcore import Library
from nbcore.store.packing import unpack
from nbcore.store.schema import PAGE_BYTES
from tests import mailbag
from tests.nbcore.looking import sql

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and signals")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's /proc or limits")


def make(path, each=30):
    """A closed library with labels from folders and clicks, a rule and a setting."""
    with Library(path) as library:
        mailbag.add(library, mailbag.spam(each), "spam")
        mailbag.add(library, mailbag.ham(each), "ham")
        mailbag.add(library, mailbag.spam(5, each) + mailbag.ham(5, each))
        unlabelled = sorted(library.ids("unlabelled").tolist())
        library.mark(unlabelled[:2], "spam")
        library.mark([1], "ham")
        library.mark([2], None)
        library.rules.set("example.org", "ham")
        library.caution = 0.8
    return path


def sample(path, name="format-1"):
    """A copy of a library that a release wrote."""
    path.write_bytes(unpack(Path(__file__).with_name(f"{name}.db.zst").read_bytes()))
    return path


def labels_in(library):
    return {row.subject: (row.label, row.origin) for row in library.messages()}


def sound_labels(path):
    """Each subject's label and origin, in a library that must open and pass its check."""
    with Library(path) as library:
        assert library.check() == []
        return labels_in(library)


def pages(path, table, kind="leaf"):
    with closing(apsw.Connection(str(path))) as connection:
        sql = "SELECT pageno, ncell FROM dbstat WHERE name = ? AND pagetype = ?"
        return dict(connection.execute(sql, [table, kind]))


def ruin(path, *numbers):
    with path.open("r+b") as file:
        for number in numbers:
            file.seek((number - 1) * PAGE_BYTES)
            file.write(b"\xa5" * PAGE_BYTES)


def drop_rows(path, table, keep):
    """Change the count of rows on a page, which leaves it readable but wrong."""
    number = min(pages(path, table))
    with path.open("r+b") as file:
        file.seek((number - 1) * PAGE_BYTES + 3)
        file.write(keep.to_bytes(2))


def spoil_message(path, id):
    """Damage that only the message's own checksum shows."""
    ((packed,),) = sql(path, "SELECT packed FROM bodies WHERE id = ?", [id])
    path.write_bytes(path.read_bytes().replace(packed, packed[:-9] + bytes(9)))


def write_mbox(path, messages):
    path.write_bytes(mailbag.mbox(messages))
    return path


def start(command, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([str(part) for part in command], text=True, **pipes | options)


def living_in_group(group):
    """The processes of a process group, leaving out those that only wait to be reaped."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            state, _, its_group = (entry / "stat").read_text().rpartition(")")[2].split()[:3]
        except (OSError, ValueError):
            continue
        if int(its_group) == group and state != "Z":
            found.append(int(entry.name))
    return found


def assert_refused(result, *words):
    assert result.returncode == 1, result
    assert result.stderr.startswith("hamlight: ") and "Traceback" not in result.stderr, result
    for word in words:
        assert str(word) in result.stderr
