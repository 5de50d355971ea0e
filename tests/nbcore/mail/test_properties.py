"""Seeded checks on generated and mutated mail, and on the shared samples where they are."""

import random
import re
from contextlib import suppress
from email.message import EmailMessage
from html import escape

import pytest

from nbcore.errors import LimitError
from nbcore.mail import parse
from nbcore.mail.format1 import identity

WORDS = ["From", ">From", "the", "Grüße", "東京", "привет", "🎉", "a=b", "<i>", "--", "&", "x" * 40]
DEBRIS = [
    *(b"\0", b"\xff", b"\r", b"\n", b"\n\n", b'"', b"(", b"<", b">", b"=", b";", b"\\", b"*"),
    *(b"=?utf-7?b?", b"?=", b"\x1b$B", b"\xfe\xff", b"&#xD800;", b"<!--", b"<table>", b"<pre>"),
    *(b"<a href=u>", b"<ol><li>", b"<blockquote>", b"<svg>", b"<style>*{", b"<p style='font:"),
    *(b"\nContent-Type: message/rfc822\n", b"; charset=utf-16", b"; name*0*=", b"9" * 30),
]


def phrase(chance):
    return " ".join(chance.choices(WORDS, k=chance.randint(1, 20)))


def letter(seed):
    """A message written by the standard library, with its subject and text."""
    chance = random.Random(seed)
    subject, lines = phrase(chance), [phrase(chance) for _ in range(5)]
    mail = EmailMessage()
    mail["From"] = "Ana Lima <ana@example.org>"
    mail["Subject"] = "Re: " + subject.replace(" ", "-")
    if chance.random() < 0.5:
        mail["Date"] = "Mon, 2 Mar 2026 09:00:00 +0000"
    encoding = chance.choice(["8bit", "base64", "quoted-printable"])
    charset = chance.choice(["utf-8", "gb18030"])
    mail.set_content("\n".join(lines), cte=encoding, charset=charset)
    if chance.random() < 0.5:
        html = "<br>\n".join(f"<a href=u>\n{escape(line)}</a>" for line in lines)
        mail.add_alternative(html, subtype="html", cte=encoding, charset=charset)
        mail.set_boundary("inner")
    if chance.random() < 0.5:
        mail.add_attachment(chance.randbytes(99), "image", "png", filename=chance.choice(WORDS))
        mail.set_boundary("outer")
    return mail.as_bytes(), mail["Subject"], "\n".join(lines)


def mutated(raw, chance):
    data = bytearray(raw)
    for _ in range(chance.randint(1, 8)):
        place = chance.randrange(len(data) + 1)
        data[place : place + chance.choice([0, 0, 1, 30])] = chance.choice(DEBRIS)
    return bytes(data[: chance.choice([None, None, chance.randrange(len(data))])])


def copies(raw):
    yield raw.replace(b"\n", b"\r\n")
    yield raw.replace(b"\n", b"\r")
    yield raw + b"\n\n"
    yield raw.rstrip(b"\n")
    yield b"Received: by mx; Tue, 3 Mar 2026 09:00:00 +0000\nStatus: RO\n" + raw
    yield b"From ana Mon Mar  2 09:00:00 2026\n" + raw.replace(b"\nFrom ", b"\n>From ")
    yield re.sub(rb"\n(>*From )", rb"\n>\1", raw)


def assert_sound(message):
    names = [attachment.name for attachment in message.attachments]
    urls = [link.url for link in message.links]
    shown = [message.subject, message.sender, message.text, message.markup, *names, *urls]
    assert not re.search(rb"\0", "".join(shown).encode())
    assert "\r" not in message.text
    assert all(0 <= start <= end <= len(message.text) for start, end, _ in message.links)
    assert all("@" in address for address in message.recipients())
    assert len(identity(message)) == 16


def test_what_was_written_is_read():
    for seed in range(150):
        raw, subject, text = letter(seed)
        message = parse(raw)
        assert (message.subject, message.text) == (subject, text), seed


def test_copies_share_an_identity():
    for seed in range(150):
        raw, _, _ = letter(seed)
        assert {identity(parse(copy)) for copy in copies(raw)} == {identity(parse(raw))}, seed


def test_an_escaped_line_of_flowed_text_is_no_quote():
    raw = b"Content-Type: text/plain; format=flowed\n\none \nFrom two\n>From three\n"
    assert {identity(parse(copy)) for copy in copies(raw)} == {identity(parse(raw))}


@pytest.mark.parametrize("fact", [b"<1@", b"ana@", b"09:00", b"one", b"words"])
def test_each_fact_tells_messages_apart(fact):
    raw = (
        b"Message-ID: <1@example.org>\nFrom: ana@example.org\n"
        b"Date: 2 Mar 2026 09:00 +0000\nSubject: one\n\nwords"
    )
    assert identity(parse(raw.replace(fact, fact[:1] + b"7" + fact[2:]))) != identity(parse(raw))


def test_damage_never_breaks_the_parser():
    chance = random.Random(1)
    for seed in range(60):
        raw, _, _ = letter(seed)
        for _ in range(50):
            with suppress(LimitError):
                assert_sound(parse(mutated(raw, chance)))


def test_other_programs_samples(shared):
    paths = sorted((shared / "formats" / "eml").glob("*/*.eml"))
    assert paths
    for path in paths:
        raw = path.read_bytes()
        message = parse(raw)
        assert_sound(message)
        assert "=?" not in message.subject + message.sender, path
        assert bool(message.sender_address) == bool(re.search(rb"(?im)^from *:", raw)), path
