import pytest
from compressed_rtf import compress

from nbcore.mail import parse
from nbcore.sources import RawMessage, find_folders
from nbcore.sources.outlook.conversion import convert
from nbcore.sources.outlook.item import ANSI, UNICODE, Item, Tag
from tests.nbcore.sources.making import by_subject, read, reasons, write


def item(*attachments, **properties):
    def stored(value):
        if isinstance(value, int):
            return 3, value.to_bytes(8, "little")
        return (UNICODE, value.encode("utf-16-le")) if isinstance(value, str) else (ANSI, value)

    values = {Tag[name.upper()]: stored(value) for name, value in properties.items()}
    return Item(values, attachments=lambda: attachments)


def converted(*attachments, **properties):
    return convert(item(*attachments, **properties), RawMessage(b"", "a.msg"))


@pytest.mark.parametrize(
    ("text", "encoding", "clues"),
    [
        ("Привет", "cp1251", {"code_page": 1251}),
        ("Привет", "cp1251", {"internet_code_page": 20866}),
        ("①髙橋", "cp932", {"internet_code_page": 50220}),
        ("镕基", "gbk", {"internet_code_page": 65001, "locale": 2052}),
        ("“Grüße” €5", "cp1252", {"code_page": 99999}),
    ],
)
def test_legacy_code_pages(text, encoding, clues):
    data = text.encode(encoding)
    message = parse(converted(subject=data, text=data, **clues).raw)
    assert (message.subject, message.text.strip()) == (text, text)


def test_a_body_held_only_as_rtf():
    rtf = rb"{\rtf1\ansi\ansicpg1251 \'cf\'f0\'e8 {\b bold} \u-10179?\u-8704?}"
    assert parse(converted(rtf=compress(rtf)).raw).text.strip() == "При bold 😀"


def test_html_wrapped_in_rtf_keeps_its_links():
    rtf = (
        rb"{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f1\fnil\fcharset134 SimSun;}}"
        rb'{\*\htmltag84 <a href="https://example.org/">}\htmlrtf {\f1 hidden\htmlrtf0 \'c4\'e3'
        rb"\htmlrtf }\htmlrtf0  caf\'e9 \{\u8364?\}{\*\htmltag92 </a>}{\*\other hidden}}"
    )
    message = parse(converted(rtf=compress(rtf)).raw)
    assert message.text.strip() == "你 café {€}"
    assert [link.url for link in message.links] == ["https://example.org/"]


def test_properties_cannot_add_headers_and_attachments_are_kept():
    attachment = item(file_name="Grüße\n.pdf", mime_type="a/b\nX: y", attachment_data=b"%PDF" * 9)
    message = converted(
        attachment,
        subject="\x01\x05Re: one\r\nX-Forged: yes",
        sender_name='Ana "A", B',
        sender_address="/O=FIRM/CN=ANA",
        sender_smtp_address="ana@example.org",
        sent_time=116_444_736_000_000_000 + 10**16,
        text="words",
    )
    message = parse(message.raw)
    assert (message.subject, message.header("X-Forged")) == ("Re: one X-Forged: yes", "")
    assert (message.sender_address, message.date) == ("ana@example.org", 10**9)
    assert [each.name[:5] for each in message.attachments] == ["Grüße"]


def test_marks_and_items_that_are_not_mail():
    assert converted(last_verb=102).flag == converted(flag_status=2).flag == "ham"
    assert converted(flag_status=2, headers="X-Message-Flag: Follow up").flag is None
    assert converted(flags=8).role == "drafts"
    assert converted(**{"class": "IPM.Appointment"}).reason == "an appointment, not mail"


def test_real_msg_files(shared):
    items = read(shared / "formats" / "msg")
    messages = {subject: parse(message.raw) for subject, message in by_subject(items).items()}
    assert sorted(reasons(items)) == ["a contact, not mail", "a note, not mail", "not mail"]
    assert all(word in messages["Hello +CJK"].text for word in ("你好", "こんにちは", "안녕하세요"))
    assert [each.name for each in messages["attachmentFiles"].attachments] == [
        "jpg.jpg",
        "png.png",
        "tif.tif",
    ]
    assert len(messages["I have attachments!"].attachments) == 2


def test_real_pst_files(shared):
    folders, _ = find_folders([shared / "formats" / "pst"])
    assert [folder.count() for folder in folders] == [7, 4]
    first, second = ([parse(message.raw) for message in folder.read()] for folder in folders)
    assert first[0].sender == "Jörn Kottmann <kottmann@gmail.com>"
    assert all(message.sender and message.date and message.text for message in first + second)
    assert all("original email" in message.text for message in second)


def test_damaged_files_are_reported(tmp_path):
    files = {"a.pst": b"!BDN" + bytes(600), "b.msg": bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600)}
    assert reasons(read(write(tmp_path, files))) == [
        "cannot be read: it is a damaged Outlook file",
        "a damaged Outlook message",
    ]
