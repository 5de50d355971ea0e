import base64
import codecs
from datetime import UTC, datetime

import msgspec
import pytest

from nbcore.mail import Message, parse
from nbcore.mail.addresses import ascii_domain
from nbcore.mail.dates import plausible_date

NOON = int(datetime(2026, 3, 2, 12, tzinfo=UTC).timestamp())
LETTER = "Subject: Grüße\nFrom: ana@example.org\n\nfirst\nsecond\n"


def with_header(line):
    return parse((line if isinstance(line, bytes) else line.encode()) + b"\n\nwords\n")


@pytest.mark.parametrize(
    ("field", "subject"),
    [
        ("plain\n\tfolded", "plain folded"),
        ("Grüße", "Grüße"),
        ("Re: =?UTF-8?Q?caf=C3=A9_noir?= today", "Re: café noir today"),
        ("a=?utf-8?q?b?=c", "abc"),
        ("=?utf-8?q?Gr=C3?=\n =?UTF8?q?=BC=C3=9Fe?=", "Grüße"),
        ("=?utf-8?q?Gr=C?= =?utf-8?q?3=BC=C3=9Fe?=", "Grüße"),
        ("=?utf-8?q?Gr=C3?= =?utf-8?b?vMOfZQ==?=", "Grüße"),
        ("=?utf-8?b?Y2Fmw6k?= =?utf-8?b?IG5vaXI?=", "café noir"),
        ("=?iso-8859-1?q?=E9?= =?koi8-r?q?=C4=C1?=", "éда"),
        ("=?utf-8*fr?q?caf=C3=A9?=", "café"),
        ("=?utf-8?q?why? because?=", "why? because"),
        ("=?no-such?q?caf=C3=A9?=", "café"),
        ("=?utf-8?q?cut_short", "cut short"),
        ("=?utf-8?q?two=0D=0Alines=00?=", "two lines"),
        ("=?utf-7?q?+2AA-?=", "\ufffd"),
        ("is 1=?", "is 1=?"),
    ],
)
def test_subject(field, subject):
    assert with_header(f"Subject: {field}").subject == subject


def test_base64_words_may_be_cut_at_any_byte_or_letter():
    subject = "Grüße aus 東京 🎉"
    data = subject.encode()
    letters = base64.b64encode(data)
    cuts = [(base64.b64encode(data[:n]), base64.b64encode(data[n:])) for n in range(len(data))]
    cuts += [(letters[:n], letters[n:]) for n in range(len(letters))]
    for halves in cuts:
        assert with_header(b"Subject: =?utf-8?B?%b?=\n =?utf-8?B?%b?=" % halves).subject == subject


@pytest.mark.parametrize(
    ("subject", "codec", "label"),
    [
        ("Привет", "koi8-r", "koi8-r"),
        ("Привет, как ваши дела", "cp1251", ""),
        ("café crème", "cp1252", "utf-8"),
        ("café crème", "cp1252", "utf-16"),
        ("お知らせ", "iso2022_jp", ""),
    ],
)
def test_unencoded_subject(subject, codec, label):
    head = f"Subject: {subject}\nContent-Type: text/plain; charset={label}"
    assert with_header(head.encode(codec)).subject == subject


@pytest.mark.parametrize(
    ("field", "name", "address"),
    [
        ("Ana <Ana@Example.org>", "Ana", "ana@example.org"),
        ("ana@example.org", "", "ana@example.org"),
        ("ana@example.org (Ana Lima)", "Ana Lima", "ana@example.org"),
        ('"Lima, Ana \\"Al\\"" <ana@example.org>', 'Lima, Ana "Al"', "ana@example.org"),
        ("Lima, Ana <ana@example.org>", "Lima, Ana", "ana@example.org"),
        ('"Ana <ana@example.org>', "Ana", "ana@example.org"),
        ("ana@example.org, bo@example.net", "", "ana@example.org"),
        ("Ana <@relay.example:ana@example.org>", "Ana", "ana@example.org"),
        ('"ana"@example.org', "", '"ana"@example.org'),
        ("=?utf-8?q?Ana_=3Cana=40example.org=3E?=", "Ana", "ana@example.org"),
        ("Ana Lima ana@example.org", "Ana Lima", "ana@example.org"),
        ("ana@example.org, Bo <bo@example.net>", "", "ana@example.org"),
        ("Ana <ana@example.org>, Bo <bo@example.net>", "Ana", "ana@example.org"),
        ("Mail Delivery", "Mail Delivery", ""),
        ("<>", "", ""),
        # A name never passes for the address.
        ('"<boss@bank.example>" <x@bad.example>', "<boss@bank.example>", "x@bad.example"),
        ("boss@bank.example <x@bad.example>", "boss@bank.example", "x@bad.example"),
        ("<boss@bank.example> <x@bad.example>", "<boss@bank.example>", "x@bad.example"),
        ("(<boss@bank.example>) <x@bad.example>", "(<boss@bank.example>)", "x@bad.example"),
        ("=?utf-8?q?<a@bank.example>,?= <x@bad.example>", "<a@bank.example>,", "x@bad.example"),
    ],
)
def test_sender(field, name, address):
    message = with_header(f"From: {field}")
    assert (message.sender_name, message.sender_address) == (name, address)


def test_a_stray_escape_makes_no_recipient():
    assert with_header(b"To:\x1b$B@").recipients() == []


@pytest.mark.parametrize("piece", ["(", "a:", "a,", '"', "<", "@", "a@b ", "\\", "[", "=?", "<a>"])
def test_a_hostile_list_of_addresses_is_read(piece):
    message = with_header(f"From: {piece * 50_000}\nTo: {piece * 50_000}\nCc: bo@example.net")
    assert message.recipients()[-1] == "bo@example.net"


@pytest.mark.parametrize(
    ("name", "domain"),
    [
        ("Bücher.Example", "xn--bcher-kva.example"),
        ("bu\u0308cher。example", "xn--bcher-kva.example"),
        ("XN--BCHER-KVA.example", "xn--bcher-kva.example"),
        ("faß.example", "xn--fa-hia.example"),
        ("ｃｌ\u00adｕｂ.example", "club.example"),
        ("☃..example", "xn--n3h..example"),
        ("\ufffd", "xn--zn7c"),
    ],
)
def test_a_domain_has_one_ascii_spelling(name, domain):
    assert ascii_domain(name) == domain


def test_recipients():
    message = with_header(
        'To: "Lima, Ana" <ANA@example.org>,\n team: bo@example.net, cy@example.net;\n'
        "Cc: undisclosed-recipients:;\nBcc: bo@example.net, di@example.net (Di)"
    )
    assert message.recipients() == [
        "ana@example.org",
        "bo@example.net",
        "cy@example.net",
        "di@example.net",
    ]


@pytest.mark.parametrize(
    ("field", "date"),
    [
        ("Mon, 2 Mar 2026 13:00:00 +0100 (CET)", NOON),
        ("2 Mar 26 07:00 EST", NOON),
        ("Mon Mar  2 12:00:00 2026", NOON),
        ("Mon, 2 Mar 0126 12:00:00 +0000", None),
        ("Thu, 1 Jan 1970 01:00:00 +0000", None),
        ("Mon, 2 Mar 2026 12:00:00 +9999", None),
        ("31 Feb 2026 12:00:00", None),
        ("2 Mar 99999 12:00:00", None),
        ("soon", None),
    ],
)
def test_date(field, date):
    assert with_header(f"Date: {field}").date == date


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("", NOON),
        ("Mo, 2 Mrz 2026 09:00:00 +0000", NOON),
        ("1 Jan 1980 00:00 +0000", NOON),
        ("19 Jan 2038 03:14 +0000", NOON),
        ("2 Mar 2026 23:00 +0000", NOON + 11 * 3600),
        ("1 Feb 2026 12:00 +0000", NOON - 29 * 86_400),
    ],
)
def test_an_impossible_date_gives_way_to_the_topmost_received_header(written, date):
    message = with_header(
        "Received: by b; Mon, 2 Mar 2026 12:00:00 +0000\nReceived: by a; 1 Jan 2020 00:00 +0000\n"
        f"Date: {written}"
    )
    assert (message.date, message.received) == (date, NOON)


def test_an_absurd_arrival_overrules_nothing():
    assert (plausible_date(NOON, 0), plausible_date(None, 0)) == (NOON, None)


@pytest.mark.parametrize(
    "raw",
    [
        LETTER.replace("\n", "\r\n").encode(),
        LETTER.replace("\n", "\r").encode(),
        LETTER.replace("\n", "\r\r\n").encode(),
        LETTER.replace("first\n", "first\r\r\r\n").encode(),
        ("\r\n\n" + LETTER).encode(),
        ("From ana@example.org Mon Mar  2 09:00:00 2026\n" + LETTER).encode(),
        LETTER.encode("utf-8-sig"),
        LETTER.encode("utf-16"),
        LETTER.encode("utf-16-le"),
        LETTER.encode("utf-32"),
        codecs.BOM_UTF16_BE + LETTER.encode("utf-16-be"),
    ],
)
def test_however_it_was_saved(raw):
    assert parse(raw) == parse(LETTER.encode())


@pytest.mark.parametrize(
    "raw",
    [
        b"To: bo@example.net,\nbadly folded\nSubject: one\n\nwords",
        b"a stray first line\nSubject: one\n\nwords",
        b"Subject : one\nwords",
        b"SUBJECT: one\nSubject: two\n\nwords",
        b"X-Note: a\nX-Other: b\rSubject: forged\nSubject: one\n\nwords",
    ],
)
def test_damaged_headers(raw):
    message = parse(raw)
    assert (message.subject, message.text) == ("one", "words")


def test_headers_on_demand_survive_storing():
    stored = msgspec.msgpack.encode(with_header("X-A: =?utf-8?q?=C3=A9?=\r\n b\r\nx-a: c"))
    message = msgspec.msgpack.decode(stored, type=Message)
    assert message.head == b"X-A: =?utf-8?q?=C3=A9?=\n b\nx-a: c\n"
    assert (message.header("x-a"), message.header("A")) == ("é b", "")
