"""Whatever is done to a file, reading it gives messages, skips or a SourceError."""

import gzip
import random
from contextlib import suppress
from pathlib import Path

import pytest
import zstandard

from nbcore.errors import SourceError
from nbcore.sources.outlook import rtf
from tests.nbcore.sources.making import (
    MULTIPART,
    SEPARATOR,
    emlx,
    mail,
    mailbox,
    read,
    tarred,
    zipped,
)

ROUNDS = 300
CASES = Path(__file__).with_name("cases")
BOX = mailbox(
    mail("one", "--cut\n\n>From a\n--cut--\n", MULTIPART),
    mail("two", headers='X-Gmail-Labels: =?utf-8?B?U3BhbQ==?=,"a,b"\nContent-Length: 15\n'),
    mail("three", headers="X-Mozilla-Status: 0001\nX-Evolution: 1-1\n"),
)
MEMBERS = {"Junk/a.mbox": BOX, "é" * 90 + ".eml": mail("four")}
SEEDS = {
    "mbox": BOX,
    "emlx": emlx(mail("one"), 5),
    "gzip": gzip.compress(BOX, mtime=0),
    "zstd": zstandard.compress(BOX),
    "olm": (CASES / "outlook-for-mac/Outlook for Mac Archive.olm").read_bytes(),
    "utf-16": BOX.decode().encode("utf-16"),
    "zip": zipped(MEMBERS),
    "tar": gzip.decompress(tarred(MEMBERS))[:3600],
}
SPLINTERS = [b"\n", b"\r", b"\0", b"\xff\xff", b'"', b"=?", b"\\", b"{", b"}", b"9" * 12, SEPARATOR]


def mutants(data):
    chance = random.Random(len(data))
    for _ in range(ROUNDS):
        mutant = bytearray(data)
        for _ in range(chance.randint(1, 6)):
            at = chance.randrange(len(mutant) + 1)
            splinter = chance.choice([b"", chance.randbytes(1), chance.choice(SPLINTERS)])
            length = chance.choices([len(splinter), 0, 40, len(mutant)], [20, 2, 2, 1])[0]
            mutant[at : at + length] = splinter
        yield bytes(mutant)


@pytest.mark.parametrize("kind", SEEDS)
def test_damaged_containers(tmp_path, kind):
    readable = 0
    for mutant in mutants(SEEDS[kind]):
        (tmp_path / "file").write_bytes(mutant)
        with suppress(SourceError):
            items = read(tmp_path / "file")
            assert all(item.source.encode().startswith(bytes(tmp_path)) for item in items)
            readable += bool(items)
    assert readable > ROUNDS / 20


def test_damaged_rtf():
    seed = (
        rb"{\rtf1\ansicpg932\fromhtml1{\fonttbl{\f1\fnil\fcharset134 A;}}{\*\htmltag8 <p>}"
        rb"\uc1\u-10179?\u-8704?\htmlrtf{\f1\htmlrtf0\'c4\'e3}{\pict\bin2 ab}\par}"
    )
    contents = [rtf.content_of(mutant).encode().decode() for mutant in mutants(seed)]
    assert sum("😀" in content for content in contents) > ROUNDS / 20
    assert rtf.content_of(rb"{\rtf1\uc\u9999999999?kept}").endswith("kept")
