"""Prints the speed tables: the race with bogofilter, the window at three sizes, and the rest.

It needs Debian's bogofilter-bdb, bogofilter-sqlite, dovecot-imapd and xvfb, a built executable for
the launch time, and 8 GB of disk for each 100,000 messages.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from subprocess import DEVNULL

from benchmarks import chores
from benchmarks.corpora import HAMLIGHT, arguments, print_table, unpack
from benchmarks.mailboxes import as_mbox, build_library, stream
from nbcore import Library

EXECUTABLE = Path(__file__).parents[1] / "dist" / "hamlight" / "hamlight"
ON_SCREEN = ["xvfb-run", "-a", "-s", "-screen 0 1440x900x24", sys.executable, "-m"]
BULK, MORE = 10_000, 20_000

ROWS = {
    "click": "Click to new bars, highlights and rows: median",
    "click 95": "The same: 95th percentile",
    "click importing": "The same during an import: 95th percentile",
    "open": "Open a message",
    "open ham": "Open ham: in `recent`, a newsletter or a notice",
    "teach": "Teach: answer to next message",
    "search": "Search: slowest of eight",
    "senders": "Open Senders for the first time",
    "sort": "Sort: slowest order",
    "view": "Change view: slowest",
    "select all": "Select All",
    "frame": "Scrolling: slowest frame",
    "counts": "Click to current view counts",
    "launch": "Launch of the executable",
    "classify": "`classify` of one message",
    "filter": "`filter` of one message",
    "list spam": "`list --only spam --limit 20` after a click",
    "list by score": "`list --order score` after a click",
    "classify all": f"`classify` of as much mail from a file, scaled from {MORE:,} messages",
    "mark agreeing": f"Mark as ham {BULK:,} messages that are judged ham, or all there are",
    "mark": "The same for a mix of spam and ham",
    "undo": "Undo that",
    "idle": "CPU of the idle window",
    "memory": "Memory of the window",
    "memory in tray": "Memory of the idle filter, started with `--tray`",
    "disk": "Library on disk, as a share of the mbox",
}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def shown(name: str, value: float | None) -> str:
    if value is None:
        return "-"
    if name in ("idle", "disk"):
        return f"{value:.0%}"
    if name.startswith("memory"):
        return f"{value / 1e6:.0f} MB"
    return f"{1000 * value:.0f} ms" if value < 1 else f"{value:.1f} s"


def measure_size(index: Path, size: int, home: Path) -> dict[str, float]:
    path = home / "library.db"
    as_mbox_size = build_library(index, size, path)
    return {"disk": path.stat().st_size / as_mbox_size} | measure_library(index, size, path)


def measure_lists(path: Path, size: int, more: Path) -> dict[str, float]:
    def run(*words: str | Path) -> None:
        subprocess.run([*HAMLIGHT, "--library", path, *words], stdout=DEVNULL, check=True)

    run("mark", "spam", str(size))
    found = {"list spam": seconds(lambda: run("list", "--only", "spam", "--limit", "20"))}
    run("undo")
    found["list by score"] = seconds(lambda: run("list", "--order", "score"))
    return found | {"classify all": seconds(lambda: run("classify", more)) * size / MORE}


def measure_library(index: Path, size: int, path: Path) -> dict[str, float]:
    more = path.with_name("more.mbox")
    with more.open("wb") as box:
        box.writelines(as_mbox(raw) for raw, _ in stream(index, MORE, start=size))
        box.flush()
        os.fsync(box.fileno())  # or a click's own writing would wait for it
    found = measure_lists(path, size, more)
    ((one, _),) = stream(index, 1, start=2 * size)
    for name in ("classify", "filter"):
        command = [*HAMLIGHT, "--library", str(path), name]
        runs = (lambda c=command: subprocess.check_output(c, input=one) for _ in range(7))
        found[name] = median(map(seconds, runs))
    if EXECUTABLE.exists():
        launch = [*ON_SCREEN, "benchmarks.launch", EXECUTABLE, "--library", path]
        found["launch"] = float(subprocess.check_output(launch))
    in_tray = [*ON_SCREEN, "benchmarks.tray", *HAMLIGHT, "--library", path]
    found["memory in tray"] = float(subprocess.check_output(in_tray))
    with Library(path) as library:
        for name, search in (("mark agreeing", "is:ham"), ("mark", None)):
            ids = library.ids("unlabelled", search)[:BULK].tolist()
            found[name] = seconds(partial(library.mark, ids, "ham"))
            found["undo"] = seconds(library.undo)
        library.rescore()
    return found | json.loads(
        subprocess.check_output([*ON_SCREEN, "benchmarks.window", path, more])
    )


def print_sizes(index: Path, sizes: list[int], home: Path) -> None:
    columns = []
    for size in sizes:
        with tempfile.TemporaryDirectory(dir=home) as folder:
            columns.append(measure_size(index, size, Path(folder)))
    print_table(
        "By the number of messages, a fifth of them labelled",
        ["Action", *(f"{size:,}" for size in sizes)],
        (
            [title, *(shown(name, each.get(name)) for each in columns)]
            for name, title in ROWS.items()
        ),
    )


def chore_rows(index: Path, shared: Path, home: Path) -> Iterator[list[str]]:
    for title, work in chores.all_chores(index, shared, home):
        yield [title, shown(title, seconds(work))]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=["race", "sizes", "rest"])
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, 500_000])
    parser.add_argument("--mail", choices=["recent", "spamassassin"], default="recent")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        index = unpack(options.shared, options.mail, home)
        # The race calls `hamlight` by name, and the window must not touch the user's settings.
        os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        os.environ["XDG_CONFIG_HOME"] = folder
        if options.only in (None, "race"):
            subprocess.run([sys.executable, options.shared / "tools" / "race", index], check=True)
        if options.only in (None, "sizes"):
            print_sizes(index, options.sizes, home)
        if options.only in (None, "rest"):
            print_table("The rest", ["Action", "Time"], chore_rows(index, options.shared, home))


if __name__ == "__main__":
    main()
