"""Measures the filter on a labelled stream: score each message, then learn its label."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nbcore.errors import SourceError
from nbcore.library import Library
from nbcore.results import Label, ModelName, Score
from nbcore.sources import RawMessage


class Entry(NamedTuple):
    label: Label
    path: str


def read_index(index: Path) -> list[Entry]:
    """Lines of "spam data/00001.eml", with paths relative to the index."""
    entries = []
    for number, line in enumerate(index.read_text("utf-8-sig", "replace").splitlines(), 1):
        match line.strip().split(maxsplit=1):
            case []:
                continue
            case [label, path] if label.lower() in ("spam", "ham"):
                entries.append(Entry("spam" if label.lower() == "spam" else "ham", path))
            case _:
                raise SourceError(f"{index}, line {number}: expected spam or ham, then a path.")
        if not (index.parent / path).is_file():
            raise SourceError(f"{index}, line {number}: {path} does not exist.")
    return entries


def evaluate(index: Path, model: ModelName = "combined") -> Iterator[tuple[Entry, Score]]:
    """Learns in a library of its own, by the very calls that a click makes."""
    entries = read_index(index)
    with Library(None) as library:
        for entry in entries:
            raw = (index.parent / entry.path).read_bytes()
            yield entry, library.classify(raw, model)
            library.mark([library.add_repeat(RawMessage(raw, entry.path))], entry.label)
