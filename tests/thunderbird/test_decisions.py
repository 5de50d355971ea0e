"""What the host decides, with a stand-in for Thunderbird."""

import random
from email.utils import parseaddr

import pytest

from nbcore import steps
from nbcore.account_values import AccountError, Server, SyncSummary
from nbcore.operations.mirror import Fetched, Move, route_of
from nbcore.results import WARNINGS
from nbcore.sources import RawMessage
from nbcore.thunderbird import mailboxes
from nbcore.thunderbird.link import CommandError
from nbcore.thunderbird.protocol import SPAM_TAG, UNSURE_TAG, Changed, Look, Replied
from tests import mailbag
from tests.thunderbird.journey import ham, spam
from tests.thunderbird.stand_in import KilledError, StandIn


@pytest.fixture
def bird(trained):
    stand_in = StandIn(trained)
    stand_in.settle()
    return stand_in


@pytest.fixture
def moving(bird):
    bird.ask("Start", 1, [], [])
    return bird


def labels(bird):
    rows = bird.library.messages()
    return {row.subject: row.label for row in rows if row.label and " " not in row.subject}


def id_of(bird, subject):
    return next(row.id for row in bird.library.messages() if row.subject == subject)


def marks(bird, subject):
    header = bird.find(subject)
    return header.folder, header.junk, header.tags


def test_new_mail_is_marked_and_stays_until_the_preview_is_agreed_to(bird):
    bird.arrive(spam("a"), spam("b"), ham("c"), mailbag.message("d", "Nothing known."))
    assert marks(bird, "a") == ("Inbox", True, (SPAM_TAG,))
    assert marks(bird, "c") == ("Inbox", False, ())
    assert marks(bird, "d") == ("Inbox", False, (UNSURE_TAG,))
    lines = {line["subject"]: line["id"] for line in bird.ask("Preview", 1)["result"]}
    assert lines.keys() == {"a", "b"}
    bird.ask("Start", 1, [lines["a"]], [lines["b"]])
    assert (bird.subjects("Junk"), labels(bird)) == (["a"], {})
    assert bird.library.accounts.workload(1) == (4, 1, 0, 0)
    bird.library.mark([id_of(bird, "d")], "ham")
    bird.settle()
    assert marks(bird, "d") == ("Inbox", False, ())


def test_nothing_is_tagged_before_verdicts_begin(library):
    bird = StandIn(library)
    bird.settle()
    bird.arrive(spam("a"))
    assert marks(bird, "a") == ("Inbox", False, ())


def test_older_mail_is_read_but_not_marked_or_learned_until_it_is_chosen(trained):
    bird = StandIn(trained)
    bird.put(spam("old"))
    bird.put(spam("junked"), "Junk", junk=True)
    bird.put(spam("ours"), "Junk", junk=True, tags=(SPAM_TAG,))
    bird.put(ham("read"), read=True)
    bird.put(ham("filed"), "Kept")
    bird.settle()
    assert (marks(bird, "old"), labels(bird)) == (("Inbox", False, ()), {})
    assert [line["subject"] for line in bird.ask("Preview", 1)["result"]] == ["old"]
    assert bird.ask("Learn", {"Junk": "spam", "Inbox": "ham", "Kept": "ham"})["result"]["waiting"]
    assert labels(bird) == {"junked": "spam", "read": "ham", "filed": "ham"}
    assert bird.library.accounts.get(1).waiting == 0


def test_a_first_reading_that_is_cut_short_goes_on_as_older_mail(trained):
    bird = StandIn(trained)
    bird.put(spam("old"))
    bird.before["raw"] = KilledError()
    with pytest.raises(KilledError):
        bird.settle()
    bird.put(spam("new"), date=4e9)
    bird.restart()
    bird.settle()
    assert (bird.find("old").junk, bird.find("new").junk) == (False, True)


def test_the_junk_button_gets_time_to_move_the_message_itself(moving, monkeypatch):
    monkeypatch.setattr(mailboxes, "_YIELD_SECONDS", 1000)
    moving.arrive(ham("a"))
    moving.change("a", selected=True, junk=True)
    assert (moving.subjects("Inbox"), labels(moving)) == (["a"], {"a": "spam"})


def test_what_the_user_does_teaches(moving, monkeypatch):
    monkeypatch.setattr(mailboxes, "_YIELD_SECONDS", 0)
    bird = moving
    bird.arrive(*map(ham, ["clicked", "dragged", "phoned", "starred", "answered"]))
    bird.arrive(spam("rescued"), spam("cleared"))
    bird.arrive(ham("elsewhere"), folder="Kept")
    bird.change("starred", starred=True)
    bird.frames.extend(Replied(bird.find(each)) for each in ("answered", "elsewhere"))
    bird.move_elsewhere("rescued", "Inbox")
    bird.change("cleared", selected=True, junk=False)
    bird.change("clicked", selected=True, junk=True)
    bird.drag("dragged", "Junk", selected=True)
    bird.change("phoned", read=True)
    bird.move_elsewhere("phoned", "Junk")
    wanted = ["answered", "cleared", "rescued", "starred"]
    junked = ["clicked", "dragged", "phoned"]
    assert labels(bird) == dict.fromkeys([*wanted, "elsewhere"], "ham") | dict.fromkeys(
        junked, "spam"
    )
    assert (bird.subjects("Inbox"), bird.subjects("Junk")) == (wanted, junked)
    assert marks(bird, "rescued") == ("Inbox", False, ())


def test_dragging_mail_out_of_junk_rescues_it_for_good(moving):
    moving.arrive(spam("a"))
    moving.drag("a", "Inbox", selected=True)
    assert labels(moving) == {"a": "ham"}
    moving.library.mark([id_of(moving, "a")], None)
    moving.settle()
    assert moving.subjects("Inbox") == ["a"]


def look(bird):
    bird.frames.append(Look())
    bird.settle()


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("selected", [False, True])
def test_a_rescue_of_mail_that_cannot_be_fetched_is_kept(moving, selected, restarts):
    moving.put(spam("a"), "Junk")
    moving.before["raw"] = CommandError("offline")
    moving.drag("a", "Inbox", selected)
    if restarts:
        moving.restart()
    look(moving)
    assert marks(moving, "a") == ("Inbox", False, ())
    assert labels(moving) == ({"a": "ham"} if selected else {})


def test_one_message_that_cannot_be_fetched_loses_no_click_on_the_others(moving):
    gone = [moving.put(spam(subject), "Junk") for subject in "ab"]
    come = [moving._shift(each.id, "Inbox").come[0] for each in gone]
    moving.before["raw"] = CommandError("offline")
    moving.frames.append(Changed(gone, come, selected=True))
    moving.settle()
    assert labels(moving) == {"b": "ham"}
    look(moving)
    assert (moving.subjects("Inbox"), labels(moving)) == (["a", "b"], {"a": "ham", "b": "ham"})


@pytest.mark.parametrize("changes_mind", [False, True])
def test_a_junk_click_waits_for_its_message_and_yields_to_a_later_one(bird, changes_mind):
    bird.before["raw"] = CommandError("offline")
    bird.arrive(ham("a"))
    bird.before["raw"] = CommandError("offline")
    bird.change("a", selected=True, junk=True)
    if changes_mind:
        bird.change("a", selected=True, junk=False)
    look(bird)
    assert labels(bird) == {"a": "ham" if changes_mind else "spam"}


@pytest.mark.parametrize("how", ["drag", "move_elsewhere", "closed"])
def test_mail_that_is_rescued_before_junk_has_been_read_stays(moving, how):
    moving.uses["Spam"] = ["junk"]
    moving.put(spam("a"), "Spam")
    moving.host.step(Look())
    moving.host.step(None)
    moving.put(spam("new"), date=4e9)
    if how == "closed":
        moving._shift(moving.find("a").id, "Inbox")
        moving.restart()
    else:
        getattr(moving, how)("a", "Inbox")
    look(moving)
    assert (marks(moving, "a"), labels(moving)) == (("Inbox", False, ()), {})
    assert moving.subjects("Inbox") == ["a"]


def test_mail_that_a_phone_rescues_before_it_could_be_fetched_stays(moving):
    moving.before["raw"] = CommandError("offline")
    moving.arrive(spam("a"), folder="Junk")
    moving.move_elsewhere("a", "Inbox")
    assert (marks(moving, "a"), labels(moving)) == (("Inbox", False, ()), {})


@pytest.mark.parametrize(("source", "target"), [("Inbox", "Junk"), ("Junk", "Inbox")])
def test_undoing_a_drag_takes_its_label_off(moving, source, target):
    moving.arrive((ham if source == "Inbox" else spam)("a"), folder=source, read=True)
    moving.drag("a", target, selected=True)
    assert labels(moving)
    moving.library.undo()
    moving.settle()
    assert (moving.subjects(target), labels(moving)) == (["a"], {})


def test_a_phone_can_take_back_a_drag_to_junk(moving):
    moving.arrive(ham("a"), read=True)
    moving.drag("a", "Junk", selected=True)
    moving.move_elsewhere("a", "Inbox")
    assert (moving.subjects("Inbox"), labels(moving)) == (["a"], {"a": "ham"})


def test_neither_unticking_nor_a_rule_says_not_junk_for_the_user(bird):
    """An import of the profile would take that for a ham label."""
    bird.arrive(spam("a"))
    bird.ask("Start", 1, [], [id_of(bird, "a")])
    (row,) = bird.library.rows([id_of(bird, "a")])
    bird.library.rules.set(parseaddr(row.sender)[1], "ham")
    look(bird)
    assert marks(bird, "a") == ("Inbox", True, (SPAM_TAG,))
    bird.change("a", selected=True, junk=False)
    assert (marks(bird, "a"), labels(bird)) == (("Inbox", False, ()), {"a": "ham"})


def test_the_junk_button_works_on_tagged_mail_outside_the_inbox(bird):
    bird.arrive(spam("a"))
    bird.drag("a", "Kept", selected=True)
    bird.change("a", selected=True, junk=False)
    assert (marks(bird, "a"), labels(bird)) == (("Kept", False, ()), {"a": "ham"})
    bird.change("a", selected=True, junk=True)
    assert labels(bird) == {"a": "spam"}


def test_a_ham_label_takes_the_marks_off_in_any_folder_that_is_read(bird):
    bird.ask("Learn", {"Kept": "auto"})
    bird.arrive(spam("a"))
    bird.drag("a", "Kept")
    bird.library.mark([id_of(bird, "a")], "ham")
    bird.settle()
    assert marks(bird, "a") == ("Kept", False, ())


def test_what_filters_do_teaches_nothing(bird):
    bird.arrive(ham("marked"), ham("whisked"), ham("unmarked"), spam("ours"))
    bird.arrive(ham("straight"), folder="Junk")
    bird.change("marked", junk=True, read=True)
    bird.drag("marked", "Junk")
    bird.move_elsewhere("whisked", "Junk")
    bird.change("unmarked", junk=False)
    bird.change("ours", selected=True, junk=True)  # as from another computer's add-on
    assert labels(bird) == {}


def test_a_filters_move_teaches_nothing_however_late_junk_is_looked_at(bird):
    bird.arrive(ham("whisked"))
    bird.move_elsewhere("whisked", "Trash")
    bird.library._db.execute("UPDATE deliveries SET first_seen = first_seen - 3600")
    bird.move_elsewhere("whisked", "Junk")
    assert labels(bird) == {}


def test_a_move_can_be_put_back_for_good(moving):
    moving.arrive(spam("a"))
    (line,) = moving.ask("Overview")["result"]["accounts"][0]["log"]
    moving.ask("Undo", 1, line["move"])
    moving.restart()
    moving.settle()
    assert (marks(moving, "a"), labels(moving)) == (("Inbox", False, ()), {})


def test_undoing_a_click_brings_the_mail_back_with_no_label(moving):
    moving.arrive(ham("a"))
    assert moving.ask("Mark", moving.find("a"), "spam")["result"]["label"] == "spam"
    assert moving.subjects("Junk") == ["a"]
    moving.library.undo()
    moving.settle()
    assert (moving.subjects("Inbox"), labels(moving)) == (["a"], {})


def test_a_burst_pauses_moving_and_says_so(moving):
    moving.arrive(*(spam(f"s{number}") for number in range(25)))
    assert moving.subjects("Junk") == []
    assert "paused" in moving.sent[-1]["text"]


def test_without_a_junk_folder_mail_stays_and_the_cause_is_given(moving):
    del moving.uses["Junk"]
    moving.frames.append(Look())
    moving.arrive(spam("a"))
    assert moving.subjects("Inbox") == ["a"]
    assert "no Junk folder" in moving.sent[-1]["text"]


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("command", ["raw", "mark", "move"])
def test_a_host_that_is_killed_loses_nothing_and_learns_nothing(moving, command, when):
    getattr(moving, when)[command] = KilledError()
    with pytest.raises(KilledError):
        moving.arrive(spam("a"))
    moving.restart()
    moving.settle()
    # A move that may have been made, and taken back by the user, is not made again.
    folder = "Inbox" if (when, command) == ("before", "move") else "Junk"
    assert (marks(moving, "a"), labels(moving)) == ((folder, True, (SPAM_TAG,)), {})
    assert len(moving.library.accounts.log(1)) == (folder == "Junk")


@pytest.mark.parametrize("command", ["raw", "move"])
def test_what_thunderbird_cannot_do_now_is_tried_again(moving, command):
    moving.before[command] = CommandError("offline")
    moving.arrive(spam("a"))
    moving.frames.append(Look())
    moving.settle()
    assert moving.subjects("Junk") == ["a"]


def test_mail_with_the_headers_of_other_mail_is_judged_by_itself(moving):
    moving.arrive(ham("same"))
    moving.arrive(spam("same"))
    (kept,) = (each for each in moving.headers.values() if each.folder == "Inbox")
    assert (moving.raws[kept.id], kept.junk) == (ham("same"), False)
    assert (moving.subjects("Junk"), labels(moving)) == (["same"], {})


def test_the_bar_explains_mail_without_storing_it(bird):
    count = bird.library.stats().messages
    shown = bird.ask("Explain", bird.put(spam("a"), ""))["result"]
    explanation = bird.library.explain(spam("a"))
    assert (shown["p_spam"], shown["reason"]) == (explanation.p_spam, explanation.reason)
    assert {word for word, weight in shown["words"] if weight > 0} >= set(mailbag.SPAM_WORDS[:3])
    assert bird.library.stats().messages == count


def test_the_bar_warns(bird):
    link = '<a href="https://evil.example/">https://www.bank.example/login</a>'
    header = bird.put(mailbag.message(body=link, content_type="text/html"), "")
    assert bird.ask("Explain", header)["result"]["warnings"] == [WARNINGS["deceptive-link"]]


def test_an_account_that_is_removed_starts_afresh_with_moving_off(moving):
    moving.library.accounts.remove(1)
    moving.arrive(spam("a"))
    moving.settle()
    assert [each.moving for each in moving.library.accounts.all()] == ["off"]
    assert moving.subjects("Inbox") == ["a"]


def test_a_folder_that_is_chosen_by_a_command_meanwhile_stops_nothing(moving):
    moving.put(ham("filed"), "Kept")
    moving.ask("Learn", {"Kept": "ham"})
    (kept,) = (name for name in moving.library.accounts.folders(1) if "Kept" in name)
    moving.library.accounts.choose_folders(1, {kept: "ham"})
    moving.arrive(spam("a"))
    moving.settle()
    assert moving.subjects("Junk") == ["a"]


class Twin:
    """The same mailbox as an IMAP account."""

    def __init__(self, library):
        self.id = library.accounts.add(Server("imap.example.net", "bo@example.net")).id
        library.accounts.start_moving(self.id, [])
        self.mirror = library.accounts.mirror(self.id)
        start = self.mirror.start_folder
        self.folders = {role: start(role, role, 1, 1, 0, False) for role in ("inbox", "junk")}

    def sees(self, raw, role, tagged=False):
        for folder in self.folders.values():
            self.mirror.drop(folder, [1])
        fetched = Fetched(RawMessage(raw, role, role), route_of(raw), 0, 1, seen=True, moved=tagged)
        steps.run(self.mirror.store(self.folders[role], [fetched], 0, SyncSummary()))
        self.mirror.follow_some()

    def planned(self):
        return [
            Move(copy.delivery, copy.folder, "junk", 1, copy.uid, why, 0, None)
            for copy, why, _ in self.mirror.next_moves()
        ]


def test_mail_that_an_imap_account_is_moving_is_left_to_it(moving):
    twin = Twin(moving.library)
    twin.sees(spam("a"), "inbox")
    twin.mirror.intend(twin.planned())
    moving.arrive(spam("a"))
    assert "move" not in moving.commands
    assert [row.subject for row in moving.library.messages()].count("a") == 1


def test_an_imap_account_does_not_take_the_addons_tag_for_a_rescue(bird):
    twin = Twin(bird.library)
    bird.arrive(spam("a"))
    twin.sees(spam("a"), "inbox", tagged=True)
    assert len(twin.planned()) == 1


def test_an_imap_account_neither_repeats_the_addons_moves_nor_learns_from_them(moving):
    twin = Twin(moving.library)
    twin.sees(spam("a"), "inbox")
    overtaken = twin.planned()
    moving.arrive(spam("a"))
    assert twin.planned() == []
    with pytest.raises(AccountError):
        twin.mirror.intend(overtaken)
    twin.sees(spam("a"), "junk")
    moving.ask("Undo", 1, moving.library.accounts.log(1)[0].id)
    twin.sees(spam("a"), "inbox")
    assert (moving.subjects("Inbox"), labels(moving), twin.planned()) == (["a"], {}, [])


@pytest.mark.parametrize("seed", range(4))
def test_whatever_is_cut_short_ham_stays_and_nothing_is_learned(moving, seed):
    chance = random.Random(seed)
    for number in range(12):
        errors = chance.choice([moving.before, moving.after])
        command = chance.choice(["accounts", "count", "list", "raw", "mark", "move"])
        errors[command] = chance.choice([KilledError(), CommandError("offline")])
        try:
            moving.arrive(spam(f"s{number}"), ham(f"h{number}"))
            for move in moving.library.accounts.log(1, limit=chance.randrange(2)):
                moving.ask("Undo", 1, move.id)
        except KilledError:
            moving.restart()
    assert moving.subjects("Junk")
    assert all(subject.startswith("s") for subject in moving.subjects("Junk"))
    assert labels(moving) == {}
