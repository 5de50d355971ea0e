from nbcore.mail import parse
from tests.nbcore.sources.making import ARRIVED, by_subject, read, reasons, write, zipped

INBOX = "Accounts/bo@example.net/com.microsoft.__Messages/Inbox"
ATTACHED = f"{INBOX}/com.microsoft.__Attachments/0001"


def record(more="", **fields):
    elements = (
        f"<OPFMessageCopy{name}>{text}</OPFMessageCopy{name}>" for name, text in fields.items()
    )
    return f"<emails><email>{''.join(elements)}{more}</email></emails>".encode()


def person(address, name):
    prefix = "OPFContactEmailAddress"
    return f'<emailAddress {prefix}Address="{address}" {prefix}Name="{name}"/>'


def test_a_message_is_rebuilt_with_its_people_times_and_attachments(tmp_path):
    attachments = "".join(
        f'<messageAttachment OPFAttachmentName="{name}" OPFAttachmentURL="{url}"/>'
        for name, url in (("menu.pdf", ATTACHED), ("not downloaded.pdf", ""))
    )
    xml = record(
        Subject="Grüße&#10;Bcc: nobody",
        SenderAddress=person("ana@example.org", "Ana Ñ"),
        ToAddresses=person("bo@example.net", "Bo"),
        CCAddresses=person("cy@example.net", "Cy"),
        MessageID="&lt;1@example.org&gt;",
        SentTime="2026-03-02T08:59:00",
        ReceivedTime="2026-03-02T09:00:00",
        Body="&lt;html&gt;&lt;p&gt;lunch at noon \x0b&#1;&#xD83D;&lt;/p&gt;",
        GetFlagStatus="1E0",
        AttachmentList=attachments,
    )
    files = {f"{INBOX}/message_00000.xml": xml, ATTACHED: b"%PDF-1.4"}
    (item,) = read(write(tmp_path, {"a.olm": zipped(files)}))
    assert (item.folder, item.role) == ("bo@example.net/Inbox", "inbox")
    assert (item.arrived, item.flag) == (ARRIVED, None)
    message = parse(item.raw)
    assert (message.subject, message.sender_address) == ("Grüße Bcc: nobody", "ana@example.org")
    assert set(message.recipients()) == {"bo@example.net", "cy@example.net"}
    assert message.text.startswith("lunch at noon")
    assert [each.name for each in message.attachments] == ["menu.pdf", "not downloaded.pdf"]
    assert b"JVBERi0xLjQ=" in item.raw


def test_what_is_not_read_is_named(tmp_path):
    files = {
        "Local/com.microsoft.__Messages/Junk Email/message_00000.xml": record(Subject="one"),
        f"{INBOX}/message_00000.xml": record(Subject="two")[:-9],
        "Local/Address Book/Contacts.xml": b"<contacts/>",
    }
    items = read(write(tmp_path, {"a.olm": zipped(files)}))
    assert [(each.folder, each.role) for each in by_subject(items).values()] == [
        ("Junk Email", "junk")
    ]
    assert reasons(items) == ["a damaged Outlook message", "not mail"]
