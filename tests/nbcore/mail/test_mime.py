import base64

import pytest

from nbcore.mail import Attachment, parse

PLAIN = "Content-Type: text/plain\n\nplain"
HTML = "Content-Type: text/html\n\n<p>rich</p>"
IMAGE = "Content-Type: image/png; name=a.png\nContent-Transfer-Encoding: base64\n\nAAAAAAAA\n"
INNER = "From: bo@example.net\nSubject: inner\n\nforwarded words"


def multipart(kind, *parts, extra=""):
    boundary = f"{kind}{sum(map(len, parts))}"
    body = "".join(f"--{boundary}\n{part}\n" for part in parts)
    head = f'Content-Type: multipart/{kind}; boundary="{boundary}"{extra}'
    return f"{head}\n\npreamble\n{body}--{boundary}--\nepilogue\n"


def read(source):
    message = parse(source.encode())
    assert parse(source.replace("\n", "\r\n").encode()).text == message.text
    return message


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (multipart("alternative", PLAIN, HTML), "rich"),
        (multipart("alternative", HTML, PLAIN), "rich"),
        (multipart("alternative", PLAIN, HTML + "1", HTML), "rich"),
        (multipart("alternative", PLAIN, multipart("related", HTML, IMAGE)), "rich"),
        (multipart("alternative", PLAIN, "Content-Type: text/html\n\n<p>&nbsp;</p>"), "plain"),
        (multipart("alternative", PLAIN, "Content-Type: text/html\n\n<img src=a.png>"), ""),
        (multipart("alternative", PLAIN, "Content-Type: text/calendar\n\nBEGIN:VEVENT"), "plain"),
        (multipart("related", multipart("alternative", PLAIN, HTML), PLAIN), "rich"),
        (multipart("related", PLAIN, "Content-ID: <r>\n" + HTML, extra='; start="<r>"'), "rich"),
        (multipart("related", IMAGE, HTML), "rich"),
        (multipart("mixed", PLAIN, IMAGE, HTML, "\nfooter"), "plain\n\nrich\n\nfooter"),
        (multipart("mixed", HTML, "Content-Disposition: attachment\n" + PLAIN), "rich"),
        (multipart("digest", "\nSubject: inner\n\nwords"), "Subject: inner\n\nwords"),
        (
            multipart("report", PLAIN, "Content-Type: message/delivery-status\n\nStatus: 5.1.1"),
            "plain\n\nStatus: 5.1.1",
        ),
        ("Content-Type: text\n\nplain", "plain"),
        ("Content-Type: text/plaincharset=us-ascii\n\nplain", "plain"),
        ("Content-Type: TEXT / HTML charset=utf-8\n\n<b>rich", "rich"),
    ],
)
def test_what_the_reader_is_shown(source, text):
    assert read(source).text == text


@pytest.mark.parametrize(
    ("parameter", "body", "text"),
    [
        ("boundary=b", f"--b\n{HTML}", "rich"),
        ("boundary=b", f"--b \t\n{HTML}\n--b--", "rich"),
        ("boundary=--=_a=b", f"----=_a=b\n{HTML}\n----=_a=b--", "rich"),
        ('boundary="b', f"--b\n{HTML}\n--b--", "rich"),
        ("boundary*0=a; boundary*1=b", "--ab\n\nplain\n--ab--", "plain"),
        ("boundary=wrong", f"--b\n{HTML}\n--b--", "rich"),
        ("", f"--b\n{HTML}\n--b--", "rich"),
        ("boundary=b", "no parts at all", "no parts at all"),
        ("boundary=b", "--b\nno blank line\n--b--", "no blank line"),
        ("boundary=b", "--b\n\none\n--bb\n--b--b\n--b\n--b\n\ntwo", "one\n--bb\n--b--b\n\ntwo"),
        (
            "boundary=b",
            f"--b\nContent-Type: multipart/mixed; boundary=b2\n\n--b2\n{HTML}\n--b\n{PLAIN}\n--b--",
            "rich\n\nplain",
        ),
    ],
)
def test_odd_boundaries(parameter, body, text):
    assert read(f"Content-Type: multipart/mixed; {parameter}\n\n{body}").text == text


@pytest.mark.parametrize(
    "rest",
    [
        f"\n{INNER}",
        f"Content-Transfer-Encoding: base64\n\n{base64.b64encode(INNER.encode()).decode()}",
    ],
)
def test_forwarded_message(rest):
    forwarded = f"Content-Type: message/rfc822\n{rest}"
    message = read("Subject: outer\n" + multipart("mixed", PLAIN, forwarded))
    assert message.subject == "outer"
    assert message.text == f"plain\n\n{INNER}"


@pytest.mark.parametrize(
    ("parameters", "name"),
    [
        ('filename="a; \\"b\\".pdf"', 'a; "b".pdf'),
        ("filename=two words.pdf; size=3", "two words.pdf"),
        ('filename="=?utf-8?q?caf=C3=A9.pdf?="', "café.pdf"),
        ("filename=cafe.pdf; FILENAME*=iso-8859-1'fr'caf%E9.pdf", "café.pdf"),
        ("filename*1*=%A9;\n filename*0*=utf-8''caf%C3; filename*2=\"%20.pdf\"", "café%20.pdf"),
        ("filename*", "fallback.pdf"),
    ],
)
def test_attachment_name(parameters, name):
    head = "Content-Type: application/pdf; name=fallback.pdf\nContent-Disposition: attachment; "
    assert read(f"{head}{parameters}\n\n123").attachments == [
        Attachment(name, "application/pdf", 3)
    ]


def test_parts_and_estimated_size():
    picture = IMAGE.replace("AAAAAAAA\n", base64.encodebytes(bytes(57_000)).decode())
    message = read(multipart("mixed", "Content-Type: text/plain; charset=UTF-8\n\nplain", picture))
    assert message.parts == ["multipart/mixed  ", "text/plain utf-8 ", "image/png  base64"]
    assert message.attachments == [Attachment("a.png", "image/png", 57_000)]


def test_links_keep_their_place_across_parts():
    linked = "Content-Type: text/html\n\n🎉 <a href=u>here</a>"
    message = read(multipart("mixed", PLAIN, "\n", linked, linked))
    assert [message.text[start:end] for start, end, _ in message.links] == ["here", "here"]
