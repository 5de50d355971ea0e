"""From the bytes of a message to what its reader sees."""

from nbcore.mail.limits import MAX_MESSAGE_BYTES
from nbcore.mail.message import Attachment, Link, Message
from nbcore.mail.parser import parse

__all__ = ["MAX_MESSAGE_BYTES", "Attachment", "Link", "Message", "parse"]
