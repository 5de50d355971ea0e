import sys

import pytest

from app.services.account_sync import AccountSync
from app.settings.thunderbird import ThunderbirdSection
from nbcore.thunderbird import installing
from tests.app import driver
from tests.thunderbird.journey import spam
from tests.thunderbird.stand_in import StandIn


@pytest.mark.skipif(sys.platform != "linux", reason="it would register for real")
def test_the_welcome_page_installs_the_addon_and_settings_uninstalls_it(
    open_window, library, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    user = open_window(library.path)
    user.click("Add to Thunderbird…")
    assert str(installing.addon_file()) in driver.shown_text(driver.dialog(user.window))
    assert installing.is_installed()
    user.answer("Close")
    section = ThunderbirdSection(user.window.session)
    section.show()
    driver.click(section, "Uninstall…")
    driver.click(driver.dialog(section), "Uninstall")
    driver.wait_until(lambda: "Not installed" in driver.shown_text(section))
    section.close()


def test_an_open_window_follows_the_host_and_does_not_connect(open_window, trained):
    user = open_window(trained.path)
    bird = StandIn(trained)
    bird.settle()
    bird.arrive(spam("fresh"))
    driver.wait_until(lambda: user.window.session.state.stats.messages == 101)
    sync = user.window.findChild(AccountSync)
    driver.wait_until(lambda: sync.accounts)
    sync.sync_now()
    assert [each.server.name for each in sync.accounts] == ["bo@example.net (Thunderbird)"]
    assert sync.activity == {}
