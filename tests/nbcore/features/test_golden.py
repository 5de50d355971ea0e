"""Libraries store each message's features and sender, so these cannot change unannounced."""

import zlib

import pytest

from nbcore.features.provenance import Provenance
from nbcore.features.sender import sender_record
from nbcore.features.vectors import FEATURES_VERSION, vectors_of
from nbcore.mail import parse
from tests.nbcore.mail.golden import HEAD, MESSAGES, PAGE, part

CHECKED = (
    b"Received: from out.example.org (out.example.org [192.0.2.1]) by mx.example.net\n"
    b"Authentication-Results: mx.example.net; dkim=pass header.d=example.org\n"
    b"DKIM-Signature: v=1; d=example.org; b=" + b"a1B2" * 20 + b"\nReply-To: ana@gmail.com\n"
)
MAIL = MESSAGES | {
    "checked": CHECKED + HEAD + part("text/html", PAGE),
    "long": HEAD + b"\n" + b" ".join(b"word%d" % number for number in range(1000)),
}
VERSION = 2
CHECKSUMS = {
    "plain": "6a4f857e",
    "bare": "87a029ac",
    "odd date": "95e5c6c2",
    "encoded headers": "f44d379d",
    "html": "8c085915",
    "html charset": "5e5d80c5",
    "alternative": "3711c152",
    "picture only": "75ad8aa6",
    "related": "7c7db723",
    "attachment": "9a93333c",
    "forwarded": "9eb496a6",
    "invitation": "c5e85bca",
    "uuencoded": "12c8eb2f",
    "quoted": "77befec2",
    "flowed": "eb303acd",
    "enriched": "1f3a6067",
    "damaged": "66ea6af1",
    "koi8": "b11ed3c6",
    "gb2312": "cffe8657",
    "iso-2022-jp": "b27e91af",
    "utf-16": "470ed189",
    "utf-8 as latin-1": "bb27848b",
    "wrong label": "35b9d75c",
    "no label": "e6c917ce",
    "saved by an editor": "d3f15421",
    "checked": "26033397",
    "long": "ca225d66",
}


def checksum(raw):
    mail = Provenance(parse(raw))
    (vector,) = vectors_of([mail])
    return f"{zlib.crc32(ascii((vector.slots.tolist(), sender_record(mail))).encode()):08x}"


@pytest.mark.parametrize("name", MAIL)
def test_features_change_only_with_their_version(name):
    assert (FEATURES_VERSION, checksum(MAIL[name])) == (VERSION, CHECKSUMS[name]), (
        "If this change is meant, raise FEATURES_VERSION, unless it has been raised since the last"
        " release. Then renew VERSION and CHECKSUMS here."
    )
