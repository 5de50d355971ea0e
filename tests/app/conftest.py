"""Fixtures for tests that drive the real window."""

import os

import pytest
from PySide6.QtCore import QSettings

from app.control.controller import Controller
from app.theme import style
from tests.app.driver import settle

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(scope="session")
def themed(qapp, tmp_path_factory):
    keep_preferences_in(tmp_path_factory.mktemp("preferences"))
    style.install(qapp)


@pytest.fixture(autouse=True)
def fresh_preferences(themed, tmp_path_factory):
    keep_preferences_in(tmp_path_factory.mktemp("preferences"))


def keep_preferences_in(folder):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))


@pytest.fixture
def open_controller(qtbot):
    """Gives a controller on the library at a path, such as `trained.path`."""
    opened = []

    def open_at(path):
        controller = Controller()
        opened.append(controller)
        controller.open(path)
        settle(controller)
        return controller

    yield open_at
    for controller in opened:
        controller.close()
