"""Imports a generated mailbox by the command, and prints the peak memory of all its processes.

    python benchmarks/memory.py 5 --folder /var/tmp

The folder needs twice the mailbox's size free. Memory is read from Linux's /proc.
"""

import argparse
import base64
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from email.utils import formatdate
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

# The share of messages with an attachment of each size: logos, documents, photos and a few videos.
ATTACHMENTS = {0: 0.85, 20_000: 0.07, 200_000: 0.06, 2_000_000: 0.019, 12_000_000: 0.001}
VOCABULARY = 200_000


class MessageMaker:
    def __init__(self) -> None:
        chance = self._chance = random.Random(0)
        self._words = [
            "".join(chance.choices(ascii_lowercase, k=chance.randint(2, 10)))
            for _ in range(VOCABULARY)
        ]
        self._zipf = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))

    def message(self, number: int) -> bytes:
        chance = self._chance
        lines = [self._phrase(12) for _ in range(int(chance.lognormvariate(2.7, 0.9)) + 1)]
        parts = ["Content-Type: text/plain\n\n" + "\n".join(lines)]
        if chance.random() < 0.6:
            cell = (
                '<tr><td style="padding:8px;color:#333"><a href="https://example.org/{0}">{1}</a>'
            )
            rows = "\n".join(cell.format(line.split()[0], line) for line in lines)
            parts.append(f"Content-Type: text/html\n\n<html><table>{rows}</table></html>")
        body = _multipart("alternative", parts)
        (size,) = chance.choices(list(ATTACHMENTS), list(ATTACHMENTS.values()))
        if size:
            data = base64.encodebytes(chance.randbytes(int(size * chance.uniform(0.5, 1.5))))
            head = "Content-Type: application/pdf; name=a.pdf\nContent-Transfer-Encoding: base64"
            body = _multipart("mixed", [body, f"{head}\n\n{data.decode()}"])
        sender = f"{self._phrase(1)}@{self._phrase(1)}.example"
        return (
            f"From {sender} Mon Mar  2 09:00:00 2026\nFrom: {sender}\nTo: bo@example.net\n"
            f"Date: {formatdate(1.5e9 + 3600 * number)}\nMessage-ID: <{number}@example.org>\n"
            f"Subject: {self._phrase(6)}\nMIME-Version: 1.0\n{body}\n"
        ).encode()

    def _phrase(self, words: int) -> str:
        return " ".join(self._chance.choices(self._words, cum_weights=self._zipf, k=words))


def _multipart(kind: str, parts: list[str]) -> str:
    inside = "".join(f"--{kind}\n{part}\n" for part in parts)
    return f"Content-Type: multipart/{kind}; boundary={kind}\n\n{inside}--{kind}--\n"


def write_mailbox(path: Path, size: float) -> None:
    maker, number = MessageMaker(), 0
    with path.open("wb") as file:
        while file.tell() < size:
            file.write(maker.message(number := number + 1))


def family(pid: int) -> Iterator[int]:
    yield pid
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in listing.read_text().split():
            yield from family(int(child))


def resident_bytes(pid: int) -> int:
    """Pages that processes share are counted for each, so a sum errs on the high side."""
    status = Path(f"/proc/{pid}/status").read_text()
    return 1024 * int(status.partition("VmRSS:")[2].split()[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gigabytes", type=float)
    parser.add_argument("--folder", help="where to work, if not among the temporary files")
    parser.add_argument("--label", default="ham", help="as for `hamlight import`")
    options = parser.parse_args()
    with TemporaryDirectory(dir=options.folder) as folder:
        mailbox, library = Path(folder, "mail.mbox"), Path(folder, "library.db")
        write_mailbox(mailbox, options.gigabytes * 1e9)
        command = [sys.executable, "-m", "app.launcher", "--library", str(library)]
        started, peak = time.monotonic(), [0]
        with subprocess.Popen([*command, "import", mailbox, "--label", options.label]) as process:
            while process.poll() is None:
                with suppress(OSError, IndexError):  # one of them has just ended
                    peak = max(peak, [resident_bytes(pid) for pid in family(process.pid)], key=sum)
                time.sleep(0.02)
        if process.returncode:
            sys.exit(process.returncode)
        print(f"Mailbox {mailbox.stat().st_size / 1e6:,.0f} MB,", end=" ")
        print(f"library {library.stat().st_size / 1e6:,.0f} MB, {time.monotonic() - started:.0f} s")
        each = " + ".join(f"{size / 1e6:.0f}" for size in peak)
        print(f"Peak memory of all processes: {sum(peak) / 1e6:.0f} MB ({each})")


if __name__ == "__main__":
    main()
