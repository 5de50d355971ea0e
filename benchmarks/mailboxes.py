"""Makes any amount of distinct mail from a stream, with a vocabulary that keeps growing."""

import random
import re
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import cycle, islice
from pathlib import Path

from benchmarks.corpora import labelled_files
from nbcore import Library

_START = datetime(2016, 1, 1, tzinfo=UTC)
_REPLACED_HEADER = re.compile(rb"(?im)^(message-id|date|content-length):")
_SENDER = re.compile(rb"(?im)^(from:.*)@")
_SUBJECT = re.compile(rb"(?im)^subject:.*")
_ESCAPED = re.compile(rb"(?m)^(>*From )")
_LETTERS = bytes.maketrans(b"0123456789", b"etaoinsrdl")


def _word(chance: random.Random) -> bytes:
    """With Zipf's law and no last word, so new ones keep coming, as in real mail."""
    return b"%d" % (int(chance.paretovariate(0.25)) * 7919 % 10**9)


def _varied(raw: bytes, number: int) -> bytes:
    chance = random.Random(number)
    raw = re.sub(rb"\AFrom .*\n", b"", raw.replace(b"\r\n", b"\n"))
    head, _, body = raw.partition(b"\n\n")
    head = _REPLACED_HEADER.sub(rb"Old-\1:", head)
    head = _SENDER.sub(rb"\g<1>%b@" % _word(chance), head, 1)
    head = _SUBJECT.sub(lambda line: line[0] + b" " + _word(chance).translate(_LETTERS), head, 1)
    # One word in about thirty is new, wherever changing it cannot break the encoding.
    words = body.split(b" ")
    for place in chance.sample(range(len(words)), len(words) // 30):
        if words[place].isalpha():
            words[place] = _word(chance).translate(_LETTERS)
    date = format_datetime(_START + timedelta(minutes=10 * number)).encode()
    body = _ESCAPED.sub(rb">\1", b" ".join(words)).rstrip(b"\n")
    return b"Message-ID: <%d@example.org>\nDate: %b\n%b\n\n%b\n" % (number, date, head, body)


def stream(index: Path, count: int, start: int = 0) -> Iterator[tuple[bytes, bool]]:
    """Messages, and whether each is spam."""
    originals = [(path.read_bytes(), spam) for path, spam in labelled_files(index).items()]
    random.Random(0).shuffle(originals)
    for number, (raw, is_spam) in enumerate(islice(cycle(originals), count), start):
        yield _varied(raw, number), is_spam


def as_mbox(raw: bytes) -> bytes:
    return b"From a@example.org Thu Jan  1 00:00:00 2016\n%b\n" % raw


def build_library(index: Path, count: int, path: Path) -> int:
    """A library with a fifth of its mail labelled. Returns the mail's size as mbox."""
    boxes = {label: path.with_name(f"{label}.mbox") for label in ("spam", "ham", "none")}
    with ExitStack() as stack:
        spam, ham, rest = (stack.enter_context(box.open("wb")) for box in boxes.values())
        for number, (raw, is_spam) in enumerate(stream(index, count)):
            (rest if number % 5 else spam if is_spam else ham).write(as_mbox(raw))
    size = sum(box.stat().st_size for box in boxes.values())
    with Library(path) as library:
        for label, box in boxes.items():
            library.import_mail([box], label)
            box.unlink()
        library.rescore()
    return size
