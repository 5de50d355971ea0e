"""Generated mail, and the forms that one message takes on its way."""

import random
import re
from email.message import EmailMessage
from html import escape

WORDS = ["From", ">From", "the", "Grüße", "東京", "привет", "🎉", "a=b", "<i>", "--", "&", "x" * 40]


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


def copies(raw):
    yield raw.replace(b"\n", b"\r\n")
    yield raw.replace(b"\n", b"\r")
    yield raw + b"\n\n"
    yield raw.rstrip(b"\n")
    yield b"Received: by mx; Tue, 3 Mar 2026 09:00:00 +0000\nStatus: RO\n" + raw
    yield b"From ana Mon Mar  2 09:00:00 2026\n" + raw.replace(b"\nFrom ", b"\n>From ")
    yield re.sub(rb"\n(>*From )", rb"\n>\1", raw)
