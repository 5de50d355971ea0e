import gc
import tracemalloc

import pytest

from nbcore.errors import LimitError
from nbcore.mail import limits, parse

HTML = "Content-Type: text/html\n\n"


def numbered(template, count):
    return "".join(template.format(number) for number in range(count))


def nested(depth):
    return numbered("Content-Type: multipart/mixed; boundary=b{0}\n\n--b{0}\n", depth) + "\nwords"


PAST_A_LIMIT = {
    "header lines": lambda: "A: b\n" * (limits.MAX_HEADER_LINES + 1),
    "bytes of headers": lambda: "Subject: " + "a" * limits.MAX_HEADER_BYTES,
    "MIME nesting": lambda: nested(limits.MAX_MIME_DEPTH + 1),
    "levels of MIME": lambda: "Content-Type: message/rfc822\n\n" * 5_000,
    "MIME parts": lambda: nested(1) + "\n--b0\n" * limits.MAX_MIME_PARTS,
    "HTML nesting": lambda: HTML + "<div>" * (limits.MAX_HTML_DEPTH + 1),
    "levels of HTML": lambda: HTML + "<div title='></div>'><table></div></table>" * 20_000,
    "HTML tags": lambda: HTML + "<br>" * (limits.MAX_HTML_TAGS + 1),
    "different names": lambda: HTML + f"<p {numbered('a{} ', 50_000)}>",
    "unclosed tags": lambda: HTML + "<p>" + numbered("<b a={}>", 1_000) + "<p>x" * 3_000,
    "style sheets": lambda: (
        HTML
        + f"<style>{numbered('.a{} p{{color:red}}', 5_000)}</style>"
        + numbered("<p id={}>", 2_000)
    ),
}


@pytest.mark.parametrize("reason", PAST_A_LIMIT)
def test_refusal_names_the_limit(reason):
    with pytest.raises(LimitError, match=reason):
        parse(PAST_A_LIMIT[reason]().encode())


def test_message_size():
    assert limits.MAX_MESSAGE_BYTES >= 150 * 2**20
    with pytest.raises(LimitError, match="bytes"):
        parse(bytes(limits.MAX_MESSAGE_BYTES + 1))


@pytest.mark.parametrize(
    "source",
    [
        "A: b\n" * limits.MAX_HEADER_LINES + "\nwords",
        nested(limits.MAX_MIME_DEPTH),
        HTML + "<div>" * limits.MAX_HTML_DEPTH + "words",
        HTML + "<table>" + "<tr><td><font size=1><p><span><td><b>" * 6_000 + "words",
        HTML + "<p><font face=Arial></p>" * 2_000 + "<li><a href=u>" * 6_000 + "</a><p>words",
        HTML
        + f"<style>{numbered('.a{} td{{color:red}}', 600)} tr td{{color:blue}}</style><table>"
        + numbered("<tr id=r{}><td>words", 9_000),
        f"{HTML}<style>{'p,a:x,' * 20_000}b{{{'top:0;' * 20_000}}}</style><p>words",
        f"{HTML}<style>{'p:first-child{top:0}' * 3_000}</style>{numbered('<p id={}>words', 3_000)}",
    ],
    ids=[
        "headers",
        "mime",
        "html",
        "sloppy table",
        "sloppy list",
        "styled table",
        "selectors",
        "rules",
    ],
)
def test_mail_within_the_limits_is_read(source):
    assert parse(source.encode()).text.endswith("words")


def test_a_parsed_message_leaves_nothing_for_the_garbage_collector():
    """It seldom runs, so each message's cycles would pile up."""
    sheet = f"<style>p{{color:red;font-family:{'a' * 5000}}}</style>"
    raw = (HTML + sheet + numbered("<p id=p{}>words", 1000)).encode()
    parse(raw)  # loads its modules
    gc.disable()
    tracemalloc.start()
    try:
        parse(raw)
        kept, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert kept < peak // 10


def test_attachments_are_not_copied():
    head = b"Content-Type: application/zip\r\nContent-Transfer-Encoding: base64\r\n\r\n"
    raw = nested(3).encode() + b"\r\n--b2\r\n" + head + (b"A" * 76 + b"\r\n") * 250_000
    tracemalloc.start()
    try:
        message = parse(raw)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (message.text, len(message.attachments)) == ("words", 1)
    assert peak < len(raw) // 10
