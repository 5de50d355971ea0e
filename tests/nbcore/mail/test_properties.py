"""Seeded checks on generated and mutated mail, and on the shared samples where they are."""

import random
import re
from contextlib import suppress

import msgspec

from nbcore.errors import LimitError
from nbcore.mail import Message, parse
from nbcore.mail.format1 import format1_identities
from nbcore.mail.identity import identity
from nbcore.mail.mime import read_parts
from tests.nbcore.mail.letters import letter

DEBRIS = [
    *(b"<bdo dir=rtl>", b"\xe2\x80\xae", b"<img alt=a>", b" http://a", b" www.a.b", b"[SPAM]"),
    *(b"\0", b"\xff", b"\r", b"\n", b"\n\n", b'"', b"(", b"<", b">", b"=", b";", b"\\", b"*"),
    *(b"=?utf-7?b?", b"?=", b"\x1b$B", b"\xfe\xff", b"&#xD800;", b"<!--", b"<table>", b"<pre>"),
    *(b"<a href=u>", b"<ol><li>", b"<blockquote>", b"<svg>", b"<style>*{", b"<p style='font:"),
    *(b"\nContent-Type: message/rfc822\n", b"; charset=utf-16", b"; name*0*=", b"9" * 30),
]


def mutated(raw, chance):
    data = bytearray(raw)
    for _ in range(chance.randint(1, 8)):
        place = chance.randrange(len(data) + 1)
        data[place : place + chance.choice([0, 0, 1, 30])] = chance.choice(DEBRIS)
    return bytes(data[: chance.choice([None, None, chance.randrange(len(data))])])


def assert_sound(message):
    names = [attachment.name for attachment in message.attachments]
    urls = [link.url for link in message.links]
    shown = [message.subject, message.sender, message.text, message.markup, *names, *urls]
    assert not re.search(rb"\0", "".join(shown).encode())
    assert "\r" not in message.text
    assert all(0 <= start <= end <= len(message.text) for start, end, _ in message.links)
    assert all("@" in address for address in message.recipients())
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(message), type=Message) == message


def test_what_was_written_is_read():
    for seed in range(150):
        raw, subject, text = letter(seed)
        message = parse(raw)
        assert (message.subject, message.text) == (subject, text), seed


def test_damage_never_breaks_the_parser():
    chance = random.Random(1)
    for seed in range(60):
        raw, _, _ = letter(seed)
        for _ in range(50):
            with suppress(LimitError):
                damaged = mutated(raw, chance)
                assert_sound(parse(damaged))
                assert identity(read_parts(damaged)) not in format1_identities(damaged)


def test_other_programs_samples(shared):
    paths = sorted((shared / "formats" / "eml").glob("*/*.eml"))
    assert paths
    for path in paths:
        raw = path.read_bytes()
        message = parse(raw)
        assert_sound(message)
        assert "=?" not in message.subject + message.sender, path
        assert bool(message.sender_address) == bool(re.search(rb"(?im)^from *:", raw)), path
