"""Profiles that the real Thunderbird writes. Each subject says what was done to its message."""

import shutil
from typing import NamedTuple

import pytest

from tests.dovecot import Dovecot
from tests.thunderbird.driver import STORES, Thunderbird
from tests.thunderbird.network import loopback_only

IN_INBOX = [
    *("untouched", "starred", "answered", "starred by phone", "answered by phone", "forged"),
    *("not junk", "junk", "passed by filter", "junk by filter", "missed", "starred later"),
    "junk by add-on",
    *("local untouched", "local starred", "local not junk", "local junk", "local erased", "erased"),
]
IN_JUNK = ["rescued", "spam", "rescued by phone"]
FORGERY = "X-Mozilla-Status: 000E\nX-Mozilla-Keys: nonjunk\nX-Status: AD\n"
ODD_IDS = {
    "untouched": "",
    "starred": "Message-ID: <1@example.net> (added by example.net)\n",
    "answered": "Message-ID: <2@example.net>\nMessage-ID: <3@example.net>\n",
    "not junk": f"Message-ID:\n <{'long' * 40}@example.net>\n",
}


class Profiles(NamedTuple):
    """Copies of one profile, in the order in which they were taken."""

    store: str
    fetched: object  # before the user did anything
    used: object
    later: object  # after one more star, and two more messages of which the last was deleted
    compacted: object


def delivered(subject):
    usual_id = f"Message-ID: <{subject.replace(' ', '$')}@example.net>\n"
    return (
        "Received: from a.example by mx.example.org; Mon, 2 Mar 2026 09:00:00 +0000\n"
        f"From: ana@example.net\nSubject: {subject}\nDate: Mon, 2 Mar 2026 09:00:00 +0000\n"
        f"{ODD_IDS.get(subject, usual_id)}{FORGERY * (subject == 'forged')}"
        f"\nThis is {subject}.\nFrom here on, nothing.\n"
    ).encode()


@pytest.fixture(scope="session", params=STORES)
def profiles(request, tmp_path_factory):
    home = tmp_path_factory.mktemp(request.param)
    with loopback_only(), Dovecot() as dovecot, dovecot.new_user() as phone:
        phone.imap.create_folder("Junk")
        phone.deliver(*map(delivered, IN_INBOX))
        phone.deliver(*map(delivered, IN_JUNK), folder="Junk")
        with Thunderbird(home, phone, request.param) as thunderbird:
            fetched = copy(thunderbird, "fetched")
            use(thunderbird, phone)
            used = copy(thunderbird, "used")
            phone.flag("starred later", "\\Flagged")
            phone.deliver(delivered("new"), delivered("erased last"))
            thunderbird.do("fetch", "INBOX")
            thunderbird.do("erase", "erased last", "INBOX")
            later = copy(thunderbird, "later")
            for name in ("INBOX", "Junk", "Local/Kept"):
                thunderbird.do("compact", name)
    return Profiles(request.param, fetched, used, later, thunderbird.profile)


def use(thunderbird, phone):
    do = thunderbird.do
    phone.flag("starred by phone", "\\Flagged")
    phone.flag("answered by phone", "\\Answered")
    phone.move("rescued by phone", "Junk", "INBOX")
    for subject in IN_INBOX:
        if subject.startswith("local"):
            do("move", subject, "INBOX", "Local/Kept")
    for prefix, name in (("", "INBOX"), ("local ", "Local/Kept")):
        do("star", f"{prefix}starred", name)
        do("clickJunk", f"{prefix}not junk", name, False)
        do("clickJunk", f"{prefix}junk", name, True)
        do("erase", f"{prefix}erased", name)
    do("noteReply", "answered", "INBOX")
    do("markJunk", "passed by filter", "INBOX", False, "plugin")
    do("markJunk", "junk by filter", "INBOX", True, "plugin")
    do("markJunk", "junk by add-on", "INBOX", True, "user")
    do("move", "missed", "INBOX", "Junk")
    do("move", "rescued", "Junk", "INBOX")


def copy(thunderbird, name):
    """The profile's mail as it is on disk while Thunderbird runs."""
    for folder in ("INBOX", "Junk"):
        thunderbird.do("fetch", folder)
    for folder in ("INBOX", "Junk", "Local/Kept"):
        thunderbird.do("save", folder)
    target = thunderbird.home / name / thunderbird.profile.name
    for store in ("ImapMail", "Mail"):
        shutil.copytree(thunderbird.profile / store, target / store)
    return target
