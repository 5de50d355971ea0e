"""A user's first days with the add-on, in the real Thunderbird. `program` starts Hamlight."""

import json
import subprocess
import time
from pathlib import Path

import psutil

from nbcore import Library
from tests import mailbag
from tests.dovecot import Dovecot
from tests.thunderbird.driver import PATIENCE, Thunderbird
from tests.thunderbird.network import loopback_only

SPAM_MARKS = ["hamlightmoved", "junk"]
HAM = ["cleared", "first", "letter", "starred", "wanted"]  # by the end
PRESS = """const found = [...document.querySelectorAll("button")].find(
    each => each.textContent.startsWith(arguments[0]) && !each.disabled);
found?.click();
return Boolean(found);"""


def eventually(look, expected=True):
    deadline = time.monotonic() + PATIENCE / 2
    while (seen := look()) != expected and time.monotonic() < deadline:
        time.sleep(0.2)
    assert seen == expected


def like(words, subject):
    sender, body = f"{subject}@{words[0]}.example", " ".join(words * 2)
    return mailbag.message(subject, body, sender, message_id=f"<{subject}@example.org>")


def spam(subject):
    return like(mailbag.SPAM_WORDS, subject)


def ham(subject):
    return like(mailbag.HAM_WORDS, subject)


class Journey:
    def __init__(self, program, home, phone):
        self.program, self.home, self.phone = program, home, phone
        self.library = home / "mon courrier é.db"
        self.thunderbird = Thunderbird(home, phone)
        self.do = self.thunderbird.do

    def hamlight(self, *arguments):
        environment = {"HOME": str(self.home), "PYTHONPATH": str(Path(__file__).parents[2])}
        line = [*self.program, "--library", self.library, *arguments]
        return subprocess.check_output(line, env=environment, text=True)

    def labels(self):
        """Of the mail that came after the first lesson, whose subjects are single words."""
        with Library(self.library, read_only=True) as library:
            rows = library.messages()
        return {row.subject: row.label for row in rows if row.label and " " not in row.subject}

    def press(self, text):
        eventually(lambda: self.thunderbird.on_page(PRESS, text))

    def page_says(self, text):
        eventually(lambda: text in self.thunderbird.on_page("return document.body.innerText"))

    def arrive(self, *mail):
        self.phone.deliver(*mail)
        self.do("fetch", "INBOX")

    def wait_in(self, folder, subject):
        eventually(lambda: subject in self.phone.subjects(folder))
        self.do("fetch", folder)
        eventually(lambda: subject in self.do("subjects", folder))

    def install_and_learn(self):
        addon = self.hamlight("thunderbird", "install").splitlines()[-1]
        for folder in ("INBOX", "Junk", "Archives"):
            self.do("fetch", folder)
        self.thunderbird.command("Addon:Install", path=addon)
        self.page_says("Archives")
        self.thunderbird.on_page("document.querySelector('[name$=Archives]').value = 'ham'")
        self.press("Learn")
        self.page_says("learned from 30 spam and 30 ham")

    def see_new_mail_marked(self):
        self.arrive(ham("letter"), ham("missed"), spam("first"), spam("kept"))
        for subject in ("first", "kept"):
            eventually(lambda s=subject: self.do("marks", s, "INBOX"), SPAM_MARKS)
        assert self.do("marks", "letter", "INBOX") == []
        assert len(self.phone.subjects()) == 4

    def start_moving(self):
        self.press("Move Spam")
        self.page_says("would move now: 2")
        self.thunderbird.on_page(
            """[...document.querySelectorAll("dialog label")]
                .find(row => row.textContent.includes("kept")).click()"""
        )
        self.press("Start Moving")
        self.wait_in("Junk", "first")
        self.arrive(spam("cleared"), spam("wanted"))
        self.wait_in("Junk", "wanted")
        eventually(self.phone.subjects, ["kept", "letter", "missed"])
        assert self.labels() == {}

    def correct_each_way(self):
        # Or "letter" would follow "missed", which has the very same words, into Junk.
        self.hamlight("rule", "set", f"{mailbag.HAM_WORDS[0]}.example", "ham")
        self.do("select", "missed", "INBOX")
        self.do("pressJunk", True)
        self.wait_in("Junk", "missed")
        self.do("move", "wanted", "Junk", "INBOX")
        self.do("select", "cleared", "Junk")
        self.do("pressJunk", False)
        self.wait_in("INBOX", "cleared")
        eventually(self.labels, {"missed": "spam", "wanted": "ham", "cleared": "ham"})
        eventually(lambda: self.do("marks", "wanted", "INBOX"), [])

    def use_the_bar(self):
        self.do("select", "first", "Junk")
        eventually(lambda: "% spam" in self.do("barText"))
        self.do("pressInBar", "Show Words")
        assert set(self.do("tinted")) & set(mailbag.SPAM_WORDS)
        self.do("pressInBar", "Ham")
        self.wait_in("INBOX", "first")
        assert self.labels()["first"] == "ham"

    def star_and_reply(self):
        self.arrive(ham("starred"))
        self.do("star", "starred", "INBOX")
        self.do("reply", "letter", "INBOX")
        eventually(lambda: {"starred", "letter"} <= self.labels().keys())

    def survive_a_killed_host(self):
        children = psutil.Process(self.thunderbird.pid).children(recursive=True)
        (host,) = (each for each in children if "addon@hamlight.app" in each.cmdline())
        host.kill()
        eventually(lambda: self.do("badge"), "!")
        # By now the user has called three messages with these very words ham.
        self.hamlight("rule", "set", f"{mailbag.SPAM_WORDS[0]}.example", "spam")
        self.arrive(spam("meanwhile"))
        self.wait_in("Junk", "meanwhile")
        eventually(lambda: self.do("badge"), "")

    def catch_up_after_a_restart(self):
        self.do("fetch", "INBOX")
        self.wait_in("Junk", "overnight")
        self.do("markRead", "kept", "INBOX")
        eventually(lambda: json.loads(self.hamlight("status", "--json"))["moved"], 6)
        assert self.phone.subjects() == sorted([*HAM, "kept"])
        assert len(self.phone.subjects("Junk")) == 33

    def uninstall(self):
        self.hamlight("thunderbird", "uninstall")
        is_gone = "return !WebExtensionPolicy.getByID('addon@hamlight.app')"
        eventually(lambda: self.thunderbird.run(is_gone))
        assert not list(self.home.glob(".mozilla/native-messaging-hosts/*"))


def travel(program, home):
    with loopback_only(), Dovecot() as dovecot, dovecot.new_user() as phone:
        for folder, mail in (("Junk", mailbag.spam(30)), ("Archives", mailbag.ham(30))):
            phone.imap.create_folder(folder)
            phone.deliver(*mail, folder=folder)
        journey = Journey(program, home, phone)
        with journey.thunderbird:
            journey.install_and_learn()
            journey.see_new_mail_marked()
            journey.start_moving()
            journey.correct_each_way()
            journey.use_the_bar()
            journey.star_and_reply()
            journey.survive_a_killed_host()
        phone.deliver(spam("overnight"))
        with journey.thunderbird:
            journey.catch_up_after_a_restart()
            journey.uninstall()
    taught = {"missed": "spam"} | dict.fromkeys(HAM, "ham")
    assert journey.labels() == taught
    # Hamlight's marks are in the profile as the user's, and one is on mail that has been read.
    journey.hamlight("import", journey.thunderbird.profile)
    assert journey.labels() == taught
    # Each is stored once: 60 older messages, nine new ones, and the reply.
    assert json.loads(journey.hamlight("stats", "--json"))["messages"] == 70
    journey.library = home / "second.db"
    journey.hamlight("import", journey.thunderbird.profile)
    assert journey.labels().items() <= taught.items()
