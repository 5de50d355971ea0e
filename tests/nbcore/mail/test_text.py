import base64
from encodings.aliases import aliases

import pytest

from nbcore.mail import parse

RUSSIAN = "Здравствуйте, это письмо о нашей встрече"


def text_of(body, content_type="text/plain", encoding="8bit"):
    head = f"Content-Type: {content_type}\nContent-Transfer-Encoding: {encoding}\n\n"
    return parse(head.encode() + body).text


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("שלום", "iso8859-8", "ISO-8859-8-I"),
        ("镕 𠀀", "gb18030", "gb2312"),
        ("똠방각하", "cp949", "ks_c_5601-1987"),
        ("똠방각하", "cp949", "euc-kr"),
        ("①髙", "cp932", "shift_jis"),
        ("①髙", "cp932", "cp932"),
        ("ｶﾅ 日本", "iso2022_jp_ext", "iso-2022-jp"),
        ("안녕", "iso2022_kr", "iso-2022-kr"),
        ("你好", "hz", "hz-gb-2312"),
        ("“€5”", "cp1252", "iso-8859-1"),
        ("“ğ”", "cp1254", "iso-8859-9"),
        ("สวัสดี…", "cp874", "windows-874"),
        ("café", "mac-roman", "x-mac-roman"),
        ("café", "cp850", "ibm850"),
        ("café", "utf-7", "unicode-1-1-utf-7"),
        ("Привет", "cp1251", "win-1251"),
        ("Привет", "koi8-r", '3D"koi8-r"'),
        ("一", "gbk", "gbk"),  # also valid UTF-8
        # Labels that say nothing, and a byte-order mark, which outranks a label.
        ("Grüße", "utf-8", "us-ascii"),
        ("Grüße", "utf-8-sig", "koi8-r"),
        ("Save £5", "cp1252", ""),
        (RUSSIAN, "koi8-r", "unknown-8bit"),
        (RUSSIAN, "cp1251", "us-ascii"),
        ("本公司长期代开各种发票，欢迎来电咨询", "gbk", "default"),
        ("こんにちは、今日は会議があります", "cp932", ""),
    ],
)
def test_charset(text, codec, label):
    assert text_of(text.encode(codec), f"text/plain; charset={label}") == text


@pytest.mark.parametrize("codec", ["utf-16", "utf-16-le"])
def test_utf16_with_or_without_its_mark(codec):
    body = base64.b64encode("Grüße\r\nAna".encode(codec))
    assert text_of(body, "text/plain; charset=utf-16", "base64") == "Grüße\nAna"


def test_one_damaged_byte_costs_one_character():
    body = "Grüße ".encode() + b"\xff" + " schön".encode()
    assert text_of(body, "text/plain; charset=utf-8") == "Grüße \ufffd schön"


def test_any_codec_name_gives_storable_text():
    for label in {*aliases, *aliases.values(), "idna", "punycode", "unicode_escape", "undefined"}:
        for body in (b"a\\ud800 +2AA- \0", b"a\xed\xa0\x80\xff\xd8\0"):
            assert b"\0" not in text_of(body, f"text/plain; charset={label}").encode()


def test_html_may_name_its_own_charset():
    body = '<meta charset="koi8-r"><p>да'.encode("koi8-r")
    assert text_of(body, "text/html") == "да"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (b"b25lIHR3bw", "one two"),
        (b"b25lIHR3bw=====", "one two"),
        (b"b25l\r\n\r\nIHR3bw==", "one two"),
        (b"b25lIH\nR3bw", "one two"),
        (b"b25l IHR3 bw==", "one two"),
        (b"b25lIHR3byB0!aHJlZQ==", "one two three"),
        (b"b25lIA==dHdv", "one two"),
        (b"b25lIA==\ndHdvIA==\n\ndGhyZWU=", "one two three"),
        (b"b25lIHR3byB0a", "one two t"),
        (b"b25lIHR3\n____\nList\nhttp://example.org/a", "one tw\n____\nList\nhttp://example.org/a"),
        (b"b25lIHR3\nUnsubscribe", "one tw\nUnsubscribe"),
        (b"b25lIHR3bw==\n\nSent from Home, 2026", "one two\nSent from Home, 2026"),
        (b"b25lIHR3\nThis mail list will shut soon", "one tw\nThis mail list will shut soon"),
        (b"Scanned for viruses.\nb25lIHR3bw==", "one two\nScanned for viruses."),
        (b"Hello\nthis was never encoded.", "Hello\nthis was never encoded."),
    ],
)
def test_damaged_base64(body, text):
    assert text_of(body, encoding="base64") == text


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ('"Base-64";', b"Y2Fmw6k="),
        ("BASE64 (comment)", b"Y2Fmw6k="),
        ("Quoted Printable", b"ca=\r\nf=c3=A9"),
        ("quoted_printable;", b"ca= \t\nf=C3=A9="),
        ("x-uuencode", b"begin 644 a\n%8V%FPZD \n`\nend\n"),
        ("8-bits", "café".encode()),
        ("", "café".encode()),
    ],
)
def test_transfer_encoding(encoding, body):
    assert text_of(body, encoding=encoding) == "café"


def test_flowed_text_is_rejoined():
    body = b"one \ntwo\n> three \n> four \n>> five\n From six\n-- \nAna"
    assert text_of(body, "text/plain; format=Flowed") == (
        "one two\n> three four \n>> five\nFrom six\n-- \nAna"
    )
    assert text_of(b"lot \ntery", 'text/plain; format="flowed"; delsp=yes') == "lottery"


def test_enriched_text_loses_its_commands():
    body = b"<color><param>red</param>1 << 2</color>"
    assert text_of(body, "text/enriched") == "1 < 2"
