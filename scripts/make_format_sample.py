"""Writes the small library that the tests keep for the current format version.

    python -m scripts.make_format_sample

Run it once for each new version. The files of released versions must never be written again.
"""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from nbcore import Library
from nbcore.sources import RawMessage
from nbcore.store.packing import pack
from nbcore.store.schema import FORMAT
from tests import mailbag

FOLDER = Path(__file__).parents[1] / "tests" / "nbcore" / "recovery"
Mail = Callable[[int, int], list[bytes]]


def fill(library: Library) -> None:
    spam: Mail = mailbag.spam
    ham: Mail = mailbag.ham
    # An import would record the path of its source.
    library.receive((RawMessage(raw, "Junk", "junk") for raw in spam(10, 0)), labelled=True)
    library.receive(RawMessage(raw, "Inbox", flag="ham") for raw in ham(10, 0))
    library.receive(RawMessage(raw, "Inbox") for raw in spam(2, 10) + ham(2, 10))
    library.rules.set("example.org", "ham")
    library.caution = 0.7
    library.mark([21], "spam")
    library.mark([23], "ham")
    library.undo()
    library.rescore()


def main() -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "library.db")
        with Library(path) as library:
            fill(library)
        # Most of a small library's pages are nearly empty.
        (FOLDER / f"format-{FORMAT}.db.zst").write_bytes(pack(path.read_bytes()))


if __name__ == "__main__":
    main()
