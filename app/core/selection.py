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

    def select(self, ids: list[int]) -> None:
        if ids != self.ids:
            self.ids, self.address, self.rule = ids, "", None
            self.changed.emit()

    def name_sender(self, message_id: int, address: str, rule: str | None) -> None:
        if self.ids == [message_id]:
            self.address, self.rule = address, rule
            self.changed.emit()
