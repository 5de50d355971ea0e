"""In this process, so that the keyring and the table of providers are the tests' own."""

# ruff: noqa: F811
import json
import sys
import webbrowser

import pytest

from nbcore.cli.main import run
from nbcore.imap import provider_table, providers
from tests.authority import CLIENT_ID, authority, oauth_mail, oauth_servers  # noqa: F401
from tests.dovecot import JUNK, PASSWORD
from tests.nbcore.imap.syncing import ham


@pytest.fixture
def command(library, monkeypatch, capsys, tmp_path):
    """Gives what a command printed, and what it exited with if it failed."""

    def call(*arguments, input=""):
        (tmp_path / "input").write_text(input, encoding="utf-8")
        line = ["hamlight", "--library", library.path, *arguments]
        monkeypatch.setattr(sys, "argv", list(map(str, line)))
        with (tmp_path / "input").open(encoding="utf-8") as stdin:
            monkeypatch.setattr(sys, "stdin", stdin)
            with pytest.raises(SystemExit) as exited:
                run(open_window=None)
        printed = capsys.readouterr()
        return printed.out + printed.err, exited.value.code

    return call


@pytest.fixture
def add(oauth_mail):
    server = oauth_mail.server
    where = ["--port", server.port, "--certificate", server.certificate]
    return ["account", "add", server.username, *where]


@pytest.mark.parametrize(
    ("arguments", "host", "sign_in"),
    [
        (["ana@gmail.com"], "imap.gmail.com", "app-password"),
        ([" Ana@Hotmail.CO.UK "], "outlook.office365.com", "oauth"),
        (["ana@posteo.de"], "posteo.de", "password"),
        (["ana@example.org", "--provider", "microsoft-365"], "outlook.office365.com", "oauth"),
    ],
)
def test_an_address_names_its_server(command, arguments, host, sign_in):
    found = json.loads(command("account", "find", *arguments, "--json")[0])
    assert (found["host"], found["port"], found["sign_in"]) == (host, 993, sign_in)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["ana@gmail.com.example"], "does not know the server for gmail.com.example"),
        (["ana@mail.co"], "does not know the server"),
        (["gmail.com"], "whole address"),
        (["ana@"], "whole address"),
        (["ana@tuta.com"], "no IMAP server"),
        (["ana@example.org", "--provider", "x"], "google-workspace"),
    ],
)
def test_an_address_that_names_none_says_so(command, arguments, words):
    assert words in command("account", "find", *arguments)[1]


def test_each_provider_is_found_by_its_domains_and_its_server():
    for provider in provider_table.PROVIDERS:
        assert providers.named(provider.key) is provider
        for domain in provider.domains.split():
            assert providers.find(f"ana@{domain}") is provider
        server = provider.server(f"ana@{(provider.domains or 'example.org').split()[0]}")
        assert providers.of_server(server) is provider
        assert ("needs an app password" in providers.advice(server)) == (
            provider.sign_in == "app-password"
        )


def test_an_address_is_added_after_its_advice(command, add, authority, monkeypatch, library):
    authority.offer(monkeypatch, "app-password")
    printed, failure = command(*add)
    assert printed == "Ask Bo.\n" and "--password-stdin" in failure
    printed, failure = command(*add, "--password-stdin", input=PASSWORD)
    assert JUNK in printed and not failure
    assert library.accounts.get(1).server.sign_in == "password"


def test_oauth_from_adding_to_renewing(command, add, authority, oauth_mail, monkeypatch, library):
    monkeypatch.setattr(webbrowser, "open", authority.browse)
    assert "this copy of Hamlight has none" in command(*add)[1]
    printed, failure = command(*add, "--client-id", CLIENT_ID)
    assert authority.url in printed and "Added account 1" in printed and not failure
    oauth_mail.deliver(ham("Lunch"))
    assert "1 added" in command("sync", "--password-stdin")[0]
    authority.refresh_tokens.clear()
    assert "was withdrawn" in command("sync")[0]
    assert library.accounts.get(1).state == "sign-in"
    assert "Signed in" in command("account", "password", 1)[0]
    assert "nothing new" in command("sync")[0]
    assert library.accounts.get(1).state == "reading"


def test_an_account_changes_to_oauth(command, add, authority, monkeypatch, memory_keyring):
    monkeypatch.setattr(webbrowser, "open", authority.browse)
    authority.offer(monkeypatch, "app-password", client_id=CLIENT_ID)
    command(*add, "--password-stdin", input=PASSWORD)
    assert list(memory_keyring.passwords.values()) == [PASSWORD]
    assert not command("account", "password", 1, "--sign-in", "oauth")[1]
    assert PASSWORD not in memory_keyring.passwords.values()
    assert "Signed in" in command("account", "test", 1)[0]
    command("account", "remove", 1)
    assert memory_keyring.passwords == {}
    command(*add)
    memory_keyring.passwords.clear()
    assert "needs a sign-in" in command("sync")[0]


def test_folders_are_chosen_before_a_sync(
    command, add, authority, oauth_mail, monkeypatch, library
):
    authority.offer(monkeypatch, "password")
    oauth_mail.deliver(ham("Kept"), folder="Archive")
    oauth_mail.deliver(ham("Sent"), folder="Outgoing")
    command(*add, "--password-stdin", input=PASSWORD)
    folders = ["account", "folders", 1]
    assert "No folder Archiv is known" in command(*folders, "--ham", "Archiv")[1]
    assert "one choice" in command(*folders, "--ham", "Archive", "--skip", "Archive")[1]
    printed, _ = command(*folders, "--ham", "Archive", "--skip", "Outgoing")
    assert {"read  INBOX", "ham   Archive", "skip  Outgoing"} < set(printed.splitlines())
    command("sync")
    assert [(row.subject, row.label) for row in library.messages()] == [("Kept", "ham")]
    command(*folders, "--read", "Outgoing")
    assert "1 added" in command("sync")[0]
