"""Everything else that takes time, done by the command on a library of ordinary mail."""

import gzip
import subprocess
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.corpora import HAMLIGHT
from benchmarks.mailboxes import as_mbox, build_library, stream
from nbcore import Library
from tests import dovecot

MESSAGES = 10_000

Chores = Iterator[tuple[str, Callable[[], object]]]


def command(library: Path, *arguments: str | Path, text: str = "") -> Callable[[], object]:
    line = [*HAMLIGHT, "--library", library, *arguments]
    return partial(subprocess.check_output, line, input=text.encode(), stderr=subprocess.STDOUT)


def imports(mail: list[bytes], shared: Path, home: Path) -> Chores:
    box = b"".join(map(as_mbox, mail))
    (home / "mail.mbox").write_bytes(box)
    (home / "mail.mbox.gz").write_bytes(gzip.compress(box, 6))
    with zipfile.ZipFile(home / "takeout.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Takeout/Mail/All mail.mbox", box)
    for folder in ("maildir/cur", "maildir/new", "maildir/tmp", "Inbox.mbox/Messages"):
        (home / folder).mkdir(parents=True)
    for number, raw in enumerate(mail):
        (home / f"maildir/cur/{number}.host").write_bytes(raw)
        (home / f"Inbox.mbox/Messages/{number}.emlx").write_bytes(b"%d\n%b" % (len(raw), raw))
    sources = {
        "mbox": home / "mail.mbox",
        "gzipped mbox": home / "mail.mbox.gz",
        "Takeout .zip": home / "takeout.zip",
        "Maildir": home / "maildir",
        ".emlx": home / "Inbox.mbox",
        "9 sample .msg files": shared / "formats" / "msg",
        "2 sample .pst files": shared / "formats" / "pst",
    }
    for number, (name, path) in enumerate(sources.items()):
        yield f"`import`: {name}", command(home / f"{number}.db", "import", path)
    yield "`import`: the same mbox again", command(home / "0.db", "import", sources["mbox"])


def upkeep(path: Path, long_message: Path) -> Chores:
    run = partial(command, path)
    yield "`stats`", run("stats")
    yield "`list`, every message", run("list", "--json")
    yield "`list --search`, first 50", run("list", "--search", "free money", "--limit", "50")
    yield "`list --order teach --limit 1`", run("list", "--order", "teach", "--limit", "1")
    yield "`mark` one message", run("mark", "ham", "1")
    yield "`undo` that", run("undo")
    yield "`explain` a stored message", run("explain", "1")
    for model in ("combined", "multinomial"):
        yield f"`explain` 5 MB of text, {model}", run("explain", long_message, "--model", model)
    yield "`export ham`", run("export", "ham", path.with_name("ham export.mbox"))
    for kind in ("maildir", "eml"):
        yield (
            f"`export ham` as {kind}",
            run("export", "ham", path.with_name(kind + "s"), "--format", kind),
        )
    yield "`senders`", run("senders")
    yield "`rule set`", run("rule", "set", "example.org", "spam")
    yield "`reset`, with its backup of labels", run("reset", "--yes")
    yield "`backups`", run("backups")
    yield "`restore-labels`", run("restore-labels")
    yield "`backup`", run("backup", path.with_name("backup.db"))
    yield "`restore` that", run("restore", path.with_name("backup.db"))
    yield "`check`", run("check")
    yield "`remove` one message", run("remove", "2")
    with Library(path) as library:
        yield "Statistics' data, by Python", lambda: (library.predictions(), library.words())
        yield "Labels to check, by Python", library.doubtful_labels


def watches(home: Path) -> Chores:
    """Of the mail that `imports` wrote."""
    one = b"Subject: One more\n\nHello.\n"
    for name, source, new, added in (
        ("mbox", "mail.mbox", "mail.mbox", as_mbox(one)),
        ("Maildir", "maildir", "maildir/new/more.host", one),
    ):
        run = partial(command, home / f"watching {name}.db")
        run("watch", "add", home / source)()
        yield f"`sync` of a watched {name}: first", run("sync")
        yield "The same, with nothing new", run("sync")
        with (home / new).open("ab") as file:
            file.write(added)
        yield "The same, with one new message", run("sync")


def syncs(mail: list[bytes], path: Path) -> Chores:
    with dovecot.Dovecot() as server, server.new_user() as user:
        user.deliver_in_bulk(mail)
        with Library(path) as library:
            library.accounts.add(user.server)
        sync = command(path, "sync", "--password-stdin", text=dovecot.PASSWORD)
        yield "`sync`: first, from Dovecot on loopback", sync
        yield "`sync`: with nothing new", sync
        user.deliver(b"Subject: One more\n\nHello.\n")
        yield "`sync`: with one new message", sync
        yield "`status`", command(path, "status")
        yield (
            "`account moving on`, with its preview",
            command(path, "account", "moving", "1", "on", "--yes"),
        )


def all_chores(index: Path, shared: Path, home: Path) -> Chores:
    """Each is to be run before the next is asked for."""
    mail = [raw for raw, _ in stream(index, MESSAGES)]
    yield from imports(mail, shared, home)
    yield from watches(home)
    build_library(index, MESSAGES, home / "taught.db")
    bodies = b"".join(raw.partition(b"\n\n")[2] for raw in mail[:3000])
    (home / "long.eml").write_bytes(b"From: a@example.org\nSubject: Long\n\n" + bodies[:5_000_000])
    yield from upkeep(home / "taught.db", home / "long.eml")
    yield from syncs(mail, home / "account.db")
