"""What the benchmarks share: the labelled streams, the command, and Markdown tables."""

import argparse
import sys
import tarfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from nbcore.evaluation import read_index

HAMLIGHT = [sys.executable, "-m", "app.launcher"]
STREAMS = ("spamassassin", "enron1", "enron2")


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--shared",
        type=Path,
        default=Path(__file__).parents[2] / "shared",
        help="the folder that holds corpora/ and tools/",
    )
    return parser


def unpack(shared: Path, name: str, home: Path) -> Path:
    """The index of a stream, unpacked under `home`."""
    if not (home / name).exists():
        with tarfile.open(shared / "corpora" / f"{name}.tar.xz") as archive:
            archive.extractall(home, filter="data")
    return home / name / "index"


def labelled_files(index: Path) -> dict[Path, bool]:
    """Whether each of a stream's files is spam, in order of arrival."""
    return {index.parent / entry.path: entry.label == "spam" for entry in read_index(index)}


def print_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}\n")
    for row in (heads, ["---"] * len(heads)):
        print(f"| {' | '.join(row)} |")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
