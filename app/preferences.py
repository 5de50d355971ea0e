"""What the window remembers between launches. Anything about mail belongs in the library."""

from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from PySide6.QtCore import QByteArray, QSettings

T = TypeVar("T", bool, int, str, QByteArray)


def _store() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "hamlight", "window")


@dataclass(frozen=True, slots=True)
class Preference(Generic[T]):
    key: str
    default: T

    def get(self) -> T:
        return cast(T, _store().value(self.key, self.default, type(self.default)))

    def set(self, value: T) -> None:
        _store().setValue(self.key, value)


THEME = Preference("theme", "system")  # or "light" or "dark"
ADVANCE = Preference("advance", False)  # open the next message after labelling one
