"""Fixtures for tests that drive the real window."""

import os
from functools import partial

import pytest
from PySide6.QtCore import QSettings, QStandardPaths

from app.core.session import LibrarySession
from app.main_window import MainWindow
from app.services import running
from app.theme import style
from tests.app.driver import settle
from tests.app.user import User

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(scope="session")
def themed(qapp, tmp_path_factory):
    keep_preferences_in(tmp_path_factory.mktemp("preferences"))
    QStandardPaths.setTestModeEnabled(True)
    style.install(qapp)


@pytest.fixture(autouse=True)
def fresh_preferences(themed, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("preferences")
    keep_preferences_in(folder)
    # No test may make Hamlight start at the developer's own login.
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder))
    monkeypatch.setattr(running, "LoginItem", partial(running.LoginItem, system="linux"))


def keep_preferences_in(folder):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))


@pytest.fixture
def open_session(qapp):
    """Gives a controller on the library at a path, such as `trained.path`."""
    opened = []

    def open_at(path):
        session = LibrarySession(qapp)
        opened.append(session)
        session.open(path)
        settle(session)
        return session

    yield open_at
    for session in opened:
        session.close()
        session.deleteLater()


@pytest.fixture
def open_window(qtbot):
    """Gives a user in front of the real window, on the library at a path."""
    users = []

    def open_at(path):
        users.append(User(MainWindow(path)))
        return users[-1]

    yield open_at
    for user in users:
        user.quit()


@pytest.fixture
def user(open_window, trained):
    return open_window(trained.path)
