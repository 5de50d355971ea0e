"""What a mail program keeps about a message, in terms common to them all."""

from collections.abc import Iterable
from typing import NamedTuple

from nbcore.results import Label, Skipped
from nbcore.sources.folder import DELETED, RawMessage
from nbcore.sources.roles import Role


class Flags(NamedTuple):
    """Each field but `label` and `deleted` fills the field of its name in `RawMessage`."""

    label: Label | None = None
    deleted: bool = False
    role: Role | None = None  # where it differs from the folder's
    stub: bool = False
    doubtful: bool = False
    folder: str = ""
    arrived: int | None = None
    stamped: bool = False

    def apply(self, message: RawMessage) -> RawMessage | Skipped:
        """The message as these flags leave it."""
        if self.deleted:
            return Skipped(message.source, DELETED)
        return message._replace(
            flag=self.label or message.flag,
            role=self.role or message.role,
            stub=self.stub or message.stub,
            doubtful=self.doubtful or message.doubtful,
            folder=self.folder or message.folder,
            arrived=self.arrived or message.arrived,
            stamped=self.stamped or message.stamped,
        )


def ham_if(answered_or_starred: object, keywords: Iterable[str] = ()) -> Label | None:
    """The label of a message that the user may have shown that they want.

    Filters set the Junk and NonJunk keywords too, so neither is a label. Junk does cancel a star.
    """
    is_junk = any(keyword.lower().lstrip("$") == "junk" for keyword in keywords)
    return "ham" if answered_or_starred and not is_junk else None
