"""Reads widgets as a screen reader does."""

from PySide6.QtWidgets import QWidget


def named(parent, name):
    (found,) = [part for part in parent.findChildren(QWidget) if part.accessibleName() == name]
    return found


def rows(view):
    model = view.model()
    columns = range(model.columnCount())
    return [[model.index(row, at).data() for at in columns] for row in range(model.rowCount())]
