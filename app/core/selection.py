"""The messages that the user's next command applies to."""

from PySide6.QtCore import QObject, Signal


class Selection(QObject):
    """Set by whichever page is showing, and read by the actions."""

    changed = Signal()
    marked = Signal()  # the user has just labelled it

    def __init__(self) -> None:
        super().__init__()
        self.ids: list[int] = []
        self.address = ""  # of the open message's sender
        self.rule: str | None = None  # the sender rule that decides its verdict
        self.can_unsubscribe = False

    def select(self, ids: list[int]) -> None:
        if ids != self.ids:
            self.ids, self.address, self.rule, self.can_unsubscribe = ids, "", None, False
            self.changed.emit()

    def name_sender(
        self, message_id: int, address: str, rule: str | None, can_unsubscribe: bool
    ) -> None:
        named = address, rule, can_unsubscribe
        if self.ids == [message_id] and named != (self.address, self.rule, self.can_unsubscribe):
            self.address, self.rule, self.can_unsubscribe = named
            self.changed.emit()
