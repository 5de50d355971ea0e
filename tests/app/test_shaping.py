"""HTML mail's shape, from its bytes to the document that the reader shows."""

import re
import struct
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QFont, QImage, QTextCursor, QTextDocument

from app.reader.document import DocumentWriter
from app.reader.pictures import LARGEST_SHOWN, PictureDecoder
from app.reader.shaping import shaped
from nbcore.mail import layout, parse
from nbcore.mail.shape import Picture
from tests import mailbag

PICTURE = "\ufffc"


class Shown:
    def __init__(self, html, hidden=False, limit=40_000, kind="text/html; charset=utf-8"):
        raw = mailbag.message(body=html, sender="a@news.shop.example", content_type=kind)
        self.message = parse(raw)
        self.shape = layout.read_shape(raw, self.message.text)
        self.display = shaped(self.message, self.shape, limit, hidden)
        self.document = QTextDocument()
        self.writer = DocumentWriter(self.document)
        self.writer.write(self.display.items)
        self.text = self.document.toPlainText()

    def between(self, start, end):
        cursor = QTextCursor(self.document)
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selectedText()

    def font(self, word):
        return self.document.find(word).charFormat().font()

    def cell(self, word):
        cursor = self.document.find(word)
        cell = cursor.currentTable() and cursor.currentTable().cellAt(cursor)
        return cell and (cell.row(), cell.column())


PIECES = re.findall(
    r"<[^>]*>|\S+",
    """<table> </table> <tr> <td> <td> <td colspan=2> <td rowspan=2> <caption> <p> <br> <ul>
    <li> <h1> <b> </b> <blockquote> <pre> <img> <img alt="alt 🎁" width=20> <i hidden> </i>
    <a href="http://a.test/"> </a> <a href="http://b.test/" style="background:red">
    one two🎁 \ufdd0 \ufffc \ufeff &gt;""",
)
ROWS = "<table><tr><td>ab<td>cd<tr><td>ef<td>"


@given(st.lists(st.sampled_from([*PIECES, ROWS]), max_size=40), st.booleans(), st.integers(1, 200))
def test_every_word_keeps_its_place_whatever_the_markup(pieces, hidden, limit):
    shown = Shown(" ".join(pieces), hidden, limit)
    assert shown.shape
    for word in re.finditer("[a-z🎁]+", shown.message.text[:limit]):
        assert shown.between(*shown.display.shown_at(word.span())) == word[0]


def test_headings_emphasis_and_buttons():
    shown = Shown(
        '<h1>Title</h1><p style="font-size:21px">Lead</p>plain <b>bold</b> <em>slanted</em>'
        '<table><td bgcolor="red"><a href="https://shop.example/">Buy</a></table>'
    )
    sizes = [shown.font(word).pointSizeF() for word in ("Title", "Lead", "plain")]
    assert sizes[0] > sizes[1] > sizes[2]
    assert shown.font("bold").weight() > shown.font("plain").weight() == QFont.Weight.Normal
    assert shown.font("slanted").italic()
    assert [shown.between(*span).strip() for span in shown.writer.buttons] == ["Buy"]


def test_a_table_of_data_is_a_table_and_one_for_layout_is_not():
    shown = Shown(
        "<table><tr><td>Left<td>Right<tr><td><table><tr><th>Item<td><th>Count<th>Price"
        "<tr><td>Tea<td><td><td>4.50<tr><td colspan=3>Total<td>9.00</table></table>"
    )
    cells = [shown.cell(word) for word in ("Left", "Price", "Tea", "4.50", "9.00")]
    assert cells == [None, (0, 2), (1, 0), (1, 2), (2, 2)]


def test_the_shape_of_a_later_part_lies_on_its_own_text():
    parts = "--b\n\nfirst\n--b\nContent-Type: text/html\n\nthen <i>second</i>\n--b--"
    shown = Shown(parts, kind="multipart/mixed; boundary=b")
    assert [shown.font(word).italic() for word in ("first", "second")] == [False, True]


def test_each_picture_has_a_placeholder_but_a_tracking_pixel_has_none():
    shown = Shown('<p><img src="http://a.test/a"><p><img alt="Logo"><img width=1 height=1>')
    assert shown.text.split() == [PICTURE, "Picture", PICTURE, "Logo"]


@pytest.mark.parametrize(
    ("links", "hosts"),
    [
        ([("https://track.shop.example/1", "Track")], []),
        ([("https://a.test/1", "One"), ("https://a.test/2", "Two")], ["a.test"]),
        ([("https://a.test/1", "One"), ("https://a.test/2", "www.bank.test")], ["a.test"] * 2),
        ([("https://shop.example/", "bank.test")], ["shop.example"]),
        ([("https://a.test/1", "https://a.test/1")], []),
        ([("https://bank.test@a.test/", "https://bank.test@a.test/")], ["a.test"]),
        ([("https://a.test/1", "<img>")], ["a.test"]),
    ],
)
def test_a_host_is_named_where_it_is_news(links, hosts):
    shown = Shown("".join(f'<p><a href="{url}">{text}</a>' for url, text in links))
    assert re.findall(r"↗\s(\S+)", shown.text) == hosts


def encoded(width, height, kind):
    buffer, image = QBuffer(), QImage(width, height, QImage.Format.Format_RGB32)
    image.fill("red")
    image.save(buffer, kind)
    return bytes(buffer.data().data())


def test_pictures_are_decoded_within_limits():
    decoder, small = PictureDecoder(), encoded(4, 4, "PNG")
    assert decoder.decode(small).width() == 4
    assert decoder.decode(encoded(2400, 10, "JPEG")).width() == LARGEST_SHOWN.width()
    head = b"IHDR" + struct.pack(">II", 7500, 7500) + small[24:29]
    huge = small[:12] + head + struct.pack(">I", zlib.crc32(head)) + small[33:]
    for refused in (huge, small[:30], b'<svg xmlns="http://www.w3.org/2000/svg"/>'):
        assert decoder.decode(refused) is None


def test_pictures_are_read_only_on_request_and_up_to_a_size(monkeypatch):
    monkeypatch.setattr(layout, "MOST_PICTURE_BYTES", 10)
    files = "".join(f"--b\nContent-Type: image/png\n\n{body}\n" for body in ("x" * 11, "small"))
    raw = mailbag.message(body=f"{files}--b--", content_type="multipart/mixed; boundary=b")
    for asked, expected in ((False, [b"", b""]), (True, [b"", b"small"])):
        shape = layout.read_shape(raw, "", asked)
        assert [each.content for each in shape if isinstance(each, Picture)] == expected
