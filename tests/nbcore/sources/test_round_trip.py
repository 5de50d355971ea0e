"""Whatever Hamlight exports, it imports again whole, and with no flags."""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore.export.writers import Outgoing, write
from nbcore.sources.recognise import EXPORT_SEPARATOR
from tests.nbcore.sources.making import ARRIVED, MULTIPART, RECEIVED, SEPARATOR, read

FIRST = [
    b"Subject: a\n",
    b"Odd: a\n",
    b"From : a\n",
    b"\n",
    b"words ",
    b"\0",
    b"\x1f\x8b\x08",
    b"7\n",
]
PARTS = [
    *(MULTIPART.encode(), RECEIVED.encode(), b"Content-Length: 70\n", b"From: a\n"),
    *(b"X-Mozilla-Status: 000C\n", b"X-Status: D\n", b"X-Gmail-Labels: Spam\n", b"X-IMAP: 1\n"),
    *(b"Subject: FOLDER INTERNAL DATA\n", b"Status: RO\n", b"--cut\n", b"--cut--\n"),
    *(
        SEPARATOR,
        EXPORT_SEPARATOR,
        b"From ",
        b">",
        b"\n",
        b"\r",
        b"\r\r\r\r",
        b"\0",
        b"\xef\xbb\xbf",
    ),
]
MESSAGES = st.builds(
    lambda first, parts: first + b"".join(parts) + b"end\n",
    st.sampled_from(FIRST),
    st.lists(st.sampled_from(PARTS), max_size=12),
)


@pytest.mark.parametrize("kind", ["mbox", "maildir", "eml"])
@settings(max_examples=150)
@given(messages=st.lists(MESSAGES, min_size=1, max_size=5))
def test_an_export_imports_again_whole(kind, messages):
    date = datetime.fromtimestamp(ARRIVED, UTC)
    with tempfile.TemporaryDirectory() as folder:
        write((Outgoing(n, date, raw) for n, raw in enumerate(messages)), Path(folder, "out"), kind)
        items = read(Path(folder, "out"))
    said = [(each.raw, each.role, each.flag, each.partial) for each in items]
    assert said == [(raw, "other", None, False) for raw in messages]
