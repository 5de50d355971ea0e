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
VERSION = 3
CHECKSUMS = {
    "plain": "9b42502e",
    "bare": "80dbe2e1",
    "odd date": "27f3c9d0",
    "encoded headers": "fd19bca8",
    "html": "4056e671",
    "html charset": "512f8f41",
    "alternative": "b89b7ad5",
    "picture only": "c0058db9",
    "related": "481d86b1",
    "attachment": "676799d5",
    "forwarded": "c541cd47",
    "invitation": "3dce3c5e",
    "uuencoded": "a423da47",
    "quoted": "4b98d128",
    "flowed": "dd6d4e55",
    "enriched": "72a92ea6",
    "damaged": "ccb59db7",
    "koi8": "c3dc7eec",
    "gb2312": "ad19a930",
    "iso-2022-jp": "2a6e863f",
    "utf-16": "13f03909",
    "utf-8 as latin-1": "31abacb2",
    "wrong label": "adfd5437",
    "no label": "044d05bb",
    "saved by an editor": "c76086db",
    "checked": "a0828ab5",
    "long": "fd9395c1",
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
