"""Text that a reader sees although no text part holds it plainly."""

import binascii
import random
import shutil
import subprocess

import pytest

from nbcore.features import words_of
from nbcore.mail import Attachment, parse
from tests.nbcore.mail.golden import PDF, PLAIN, multipart, part

SIGNED = "application/pkcs7-mime; smime-type=signed-data; name=smime.p7m"
CALENDAR = (
    "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nUID:7\r\nSUMMARY;LANGUAGE=fr:Café sale\r\n"
    'DESCRIPTION;ALTREP="cid:a":Half off\\, to\r\n day\\nonly\r\nlocation:Quay\r\n'
    "BEGIN:VALARM\r\nDESCRIPTION:Reminder\r\nEND:VALARM\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
).encode()
INVITATION = part("text/calendar; method=REQUEST", CALENDAR.replace(b"\xc3", b"\xc3\r\n\t"))


@pytest.fixture(scope="module")
def cms(tmp_path_factory):
    """Signs or encrypts with the real OpenSSL."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    folder = tmp_path_factory.mktemp("keys")

    def run(command, data=b""):
        arguments = ["openssl", *command.split()]
        return subprocess.run(
            arguments, input=data, cwd=folder, capture_output=True, check=True
        ).stdout

    run("req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=ana")
    return lambda options, data: run(f"cms -binary -outform DER {options}", data)


SIGN = "-sign -nodetach -signer cert -inkey key"


@pytest.mark.parametrize("options", [SIGN, f"{SIGN} -stream", f"{SIGN} -stream -nocerts"])
def test_opaque_signed_mail_is_read(cms, options):
    inner = multipart("mixed", part("text/plain", b"lease " * 2_000), PDF)
    message = parse(b"Subject: one\n" + part(SIGNED, cms(options, inner), "base64"))
    assert (message.subject, message.text) == ("one", parse(inner).text)
    assert [attachment.name for attachment in message.attachments] == ["café.pdf"]


def test_encrypted_mail_and_signed_files_stay_closed(cms):
    encrypted = part(SIGNED, cms("-encrypt cert", PLAIN), "base64")
    signed_file = part(SIGNED.replace("smime.p7m", "a.pdf.p7m"), cms(SIGN, PLAIN), "base64")
    for raw in (encrypted, signed_file):
        assert (parse(raw).text, len(parse(raw).attachments)) == ("", 1)


def test_a_signature_cut_anywhere_gives_what_it_holds(cms):
    signed = cms(SIGN, b"\nlease")
    texts = {parse(part(SIGNED, signed[:cut], "base64")).text for cut in range(len(signed))}
    assert texts == {"lease"[:length] for length in range(6)}


def test_an_invitation_shows_its_title_place_and_description():
    assert parse(INVITATION).text == "Café sale\nQuay\nHalf off, today\nonly"


def test_an_invitation_adds_only_what_the_body_lacks():
    body = part("text/html", b"<p>Half off, today only")
    text = parse(multipart("alternative", body, INVITATION)).text
    assert text == "Half off, today only\n\nCafé sale\nQuay"


@pytest.mark.parametrize("backtick", [True, False])
def test_a_uuencoded_file_is_an_attachment(backtick):
    for size in (1, 44, 45, 46, 1000):
        data = random.Random(size).randbytes(size)
        pieces = [data[at : at + 45] for at in range(0, size, 45)] + [b""]
        lines = b"".join(binascii.b2a_uu(piece, backtick=backtick) for piece in pieces)
        message = parse(b"Subject: one\n\nSee:\nbegin 644 a b.pdf\n" + lines + b"end\nAna")
        assert message.text == "See:\n\nAna"
        assert message.attachments == [Attachment("a b.pdf", "application/octet-stream", size)]


@pytest.mark.parametrize(
    "pitch", ["buy watches", "BUY WATCHES", "MEN BUY WATCHES NOW".ljust(61, "!")]
)
def test_words_cannot_pass_for_a_uuencoded_file(pitch):
    message = parse(f"\nbegin 644 a\n{pitch}\n`\nend".encode())
    assert (pitch in message.text, message.attachments) == (True, [])


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Your \u202exobliam\u202c is", "Your mailbox is"),
        ("\u202eeerht \u202dtwo\u202c eno", "one two three"),
        ("\u202eeerht \u202eowt\u202c eno", "one two three"),
        ("\u202eשלום\u202c", "שלום"),
    ],
)
def test_an_override_character_is_undone(written, read):
    raw = f"Subject: {written}\nFrom: {written} <a@example.org>\n"
    message = parse(f"{raw}Content-Type: text/plain; charset=utf-8\n\n{written}\nnext".encode())
    assert (message.subject, message.sender_name, message.text) == (read, read, f"{read}\nnext")


def test_small_capitals_are_letters():
    assert words_of("ᴠᴇʀɪғʏ ʀᴇǫᴜᴇsᴛ ꜰᴀꞯ Aᴄᴄᴏᴜɴт") == words_of("verify request faq account")
    assert words_of("ғалым") != words_of("fалым")
