import base64
import quopri
import random
import re
from pathlib import Path

import pytest

from nbcore import mail
from nbcore.mail.identity import identity, is_part_of
from nbcore.mail.mime import read_parts
from tests.nbcore.mail.golden import HASHES, HEAD, MESSAGES, PDF, PLAIN, multipart, part, text
from tests.nbcore.mail.letters import copies, letter, phrase

FROZEN = {"encoded_words", "headers", "limits", "mime", "parameters", "recoding", "transfer"}
NO_ID = HEAD.replace(b"Message-ID", b"X-Other")


def of(raw):
    return identity(read_parts(raw))


def merges(partial, whole, is_stub=False):
    return is_part_of(read_parts(partial), read_parts(whole), is_stub)


@pytest.mark.parametrize("name", MESSAGES)
def test_golden_values_never_change(name):
    assert of(MESSAGES[name]).hex() == HASHES[name][0]


@pytest.mark.parametrize("name", [*sorted(FROZEN), "identity"])
def test_it_reads_only_with_frozen_modules(name):
    source = Path(mail.__file__).with_name(f"{name}.py").read_text(encoding="utf-8")
    assert set(re.findall(r"from nbcore\.mail\.?(\S*) import", source)) <= FROZEN


def test_storage_and_added_headers_keep_it():
    for seed in range(150):
        raw, _, _ = letter(seed)
        assert {of(copy) for copy in copies(raw)} == {of(raw)}, seed


@pytest.mark.parametrize("kind", ["text/plain", "text/html", "application/json"])
def test_transfer_encodings_keep_it(kind):
    chance = random.Random(1)
    for _ in range(50):
        body = "\n".join(phrase(chance) for _ in range(5)).encode()
        forms = [
            part(kind, body),
            part(kind, body, "base64"),
            part(kind, body.replace(b"\n", b"\r\n") + b"\r\n", "base64"),
            part(kind, quopri.encodestring(body), "quoted-printable"),
        ]
        assert len({of(copy) for form in forms for copy in copies(HEAD + form)}) == 1, body


@pytest.mark.parametrize(
    ("words", "codec"),
    [("“café”", "cp1252"), ("да", "koi8-r"), ("お知らせ", "iso-2022-jp"), ("plain", "utf-16le")],
)
def test_a_change_of_charset_keeps_it(words, codec):
    assert of(text(words, codec, codec)) == of(text(words, "utf-8", "utf-8"))


def test_refolding_and_encoding_a_subject_keep_it():
    chance = random.Random(2)
    for _ in range(100):
        subject = phrase(chance).replace("🎉", "").replace("Grüße", "")
        codec = chance.choice(["utf-8", "gb2312", "euc-jp"])
        data = subject.encode("utf-8" if "東" in subject and codec == "gb2312" else codec)
        label = codec if data != subject.encode() else "utf-8"
        cut = chance.randint(0, len(data))
        halves = (base64.b64encode(half).decode() for half in (data[:cut], data[cut:]))
        encoded = "\n ".join(f"=?{label}?B?{half}?=" for half in halves)
        forms = subject, subject.replace(" ", "\n\t"), encoded
        assert len({of(f"Subject: {form}\n\nwords".encode()) for form in forms}) == 1, subject


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"Mon, 2 Mar 2026 09:00:00 +0100", b"02 Mar 2026 03:00 -0500 (EST)"),
        (b"09:00:00 +0100", b"08:00:00 GMT"),
        (b'"Lima, Ana"', b"=?utf-8?q?Lima=2C_Ana?="),
        (b"<1@example.org>", b"\n 1@example.org"),
        (b"bo@example.net", b"Bo <bo@mail.example.net>"),
        (b"name*=iso-8859-1''caf%E9.pdf", b'name="=?utf-8?q?caf=C3=A9.pdf?="'),
        (b"mixed\n", b"mixed \n"),
    ],
)
def test_what_a_server_rewrites_keeps_it(old, new):
    raw = MESSAGES["attachment"]
    assert old in raw
    assert of(raw.replace(old, new)) == of(raw)


@pytest.mark.parametrize(
    "fact", [b"<1@", b"Ana@", b"Lima", b"09:00", b"+0100", b"Plans", b"Lunch", b"a.csv", b"/csv"]
)
def test_each_fact_tells_messages_apart(fact):
    raw = MESSAGES["attachment"]
    assert of(raw.replace(fact, fact[:1] + b"7" + fact[2:])) != of(raw)


def test_recipients_tell_apart_mail_with_no_message_id():
    assert of(NO_ID + PLAIN) != of(NO_ID.replace(b"bo@", b"cy@") + PLAIN)


def test_a_diverted_reply_is_another_message():
    assert of(b"Reply-To: eve@example.com\n" + HEAD + PLAIN) != of(HEAD + PLAIN)


def test_any_change_of_text_link_or_attachment_changes_it():
    chance = random.Random(3)
    kinds = ["text/plain", "text/html", "application/pdf"]
    bodies = [b"Pay 12\n34 now", b'<a href="https://bank.example/">Pay</a>', b"\0\r\n\xff\n "]

    def built(bodies):
        parts = (part(kind, body, "base64") for kind, body in zip(kinds, bodies, strict=True))
        return of(HEAD + multipart("mixed", *parts))

    for which, body in enumerate(bodies):
        for at in range(len(body)):
            other = bytes([(body[at] + chance.randint(40, 200)) % 256])
            for new in (b"", other, b"x" + body[at : at + 1], body[at : at + 1] + b"\nx"):
                changed = bodies.copy()
                changed[which] = body[:at] + new + body[at + 1 :]
                assert built(changed) != built(bodies), changed


def test_a_cut_at_any_byte_of_the_body_is_part_of_the_whole():
    for seed in range(6):
        raw, _, _ = letter(seed)
        whole = read_parts(raw)
        escaped = re.sub(rb"\n(>*From )", rb"\n>\1", raw).replace(b"\n", b"\r\n")
        for cut in range(escaped.index(b"\r\n\r\n") + 4, len(escaped)):
            assert is_part_of(read_parts(escaped[:cut]), whole, False), (seed, cut)


def test_other_mail_is_not_part_of_it():
    whole = MESSAGES["plain"]
    assert not merges(whole, whole[:-5])
    assert not merges(whole.replace(b"Lunch", b"Munch")[:-5], whole)
    assert not merges(whole.replace(b"<1@", b"<2@")[:-5], whole, is_stub=True)


def test_a_preview_stands_for_a_message_only_with_its_message_id():
    assert merges(HEAD + b"\nA preview", HEAD + PLAIN, is_stub=True)
    assert not merges(NO_ID + b"\nA preview", NO_ID + PLAIN, is_stub=True)


def test_a_stub_must_name_the_attachments_that_it_left_out():
    empty = PDF.partition(b"\n\n")[0] + b"\n\n"
    whole = NO_ID + multipart("mixed", PLAIN, PDF)
    stub = NO_ID + multipart("mixed", PLAIN, empty)
    assert merges(stub, whole, is_stub=True)
    assert not merges(stub, whole)
    assert not merges(stub.replace(b"caf", b"other"), whole, is_stub=True)
    assert not merges(stub.replace(b"Lunch", b"Munch"), whole, is_stub=True)
