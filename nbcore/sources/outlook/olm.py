"""Outlook for Mac's .olm: a zip with an XML file for each message, and its attachments apart."""

import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from nbcore.mail.limits import MAX_MESSAGE_BYTES
from nbcore.results import Skipped
from nbcore.sources.archive_formats import OLM_MESSAGES, Zip, open_zipped
from nbcore.sources.archives import ARCHIVE_ERRORS, Member
from nbcore.sources.folder import NOT_MAIL, TOO_LARGE, Items, RawMessage, unreadable
from nbcore.sources.outlook.conversion import convert
from nbcore.sources.outlook.item import Item, Tag
from nbcore.sources.outlook.olm_xml import emails_in, message_item, text_item
from nbcore.sources.roles import Role
from nbcore.sources.sidecars import Sidecars
from nbcore.sources.unpacking import Allowance

_ATTACHMENTS = "com.microsoft.__Attachments"


class Olm(Zip):
    """Its follow-up flags give no label, since it does not show whether a sender asked for one."""

    def __init__(self, path: Path, name: str, role: Role) -> None:
        super().__init__(path, name, role)
        with suppress(*ARCHIVE_ERRORS):
            self.size = sum(member.size for member in self._members())  # attachments too

    def _read(self, sidecars: Sidecars) -> Items:
        try:
            with zipfile.ZipFile(self.path) as self._archive:  # for the attachments
                yield from super()._read(sidecars)
        except ARCHIVE_ERRORS as error:
            yield unreadable(self.key, error)

    def _read_member(self, member: Member, sidecars: Sidecars, allowance: Allowance) -> Items:
        parts = member.path.parts
        if _ATTACHMENTS in parts:
            return
        folders = [part for part in parts[1:-1] if part != OLM_MESSAGES]  # after Accounts or Local
        blank = self._blank(member, folders)
        if OLM_MESSAGES not in parts or member.path.suffix != ".xml":
            yield Skipped(blank.source, NOT_MAIL)
        elif member.size > MAX_MESSAGE_BYTES:
            yield Skipped(blank.source, TOO_LARGE)
        else:
            with member.unpacked(allowance) as stream:
                xml = stream.read(MAX_MESSAGE_BYTES)
            try:
                emails = emails_in(xml)
            except ElementTree.ParseError:
                yield Skipped(blank.source, "a damaged Outlook message")
                return
            if not emails:
                yield Skipped(blank.source, NOT_MAIL)
            for number, email in enumerate(emails):
                source = f"{blank.source}#{number + 1}" if number else blank.source
                yield self._message(email, blank._replace(source=source), allowance)

    def _message(
        self, email: Element, blank: RawMessage, allowance: Allowance
    ) -> RawMessage | Skipped:
        attached = [(each, self._entry(each)) for each in email.iter("messageAttachment")]
        size = sum(entry.file_size for _, entry in attached if entry)
        if size > MAX_MESSAGE_BYTES:
            return Skipped(blank.source, TOO_LARGE)
        allowance.spend(size)
        item = message_item(email)
        item.attachments = lambda: (self._attachment(*each) for each in attached)
        return convert(item, blank._replace(size=blank.size + size))

    def _entry(self, attachment: Element) -> zipfile.ZipInfo | None:
        with suppress(KeyError):  # Outlook had not downloaded it
            return self._archive.getinfo(attachment.get("OPFAttachmentURL", ""))
        return None

    def _attachment(self, attachment: Element, entry: zipfile.ZipInfo | None) -> Item:
        item = text_item(
            {
                Tag.FILE_NAME: attachment.get("OPFAttachmentName"),
                Tag.MIME_TYPE: attachment.get("OPFAttachmentContentType"),
            }
        )
        if entry:  # the text is worth having without it
            with (
                suppress(*ARCHIVE_ERRORS, zlib.error, EOFError),
                open_zipped(self._archive, entry) as stream,
            ):
                item.properties[Tag.ATTACHMENT_DATA] = 0, stream.read()
        return item
