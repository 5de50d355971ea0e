"""Where labels come from, which one wins, and what marking does."""

from itertools import permutations

import pytest

from nbcore.errors import HamlightError
from nbcore.results import Action
from nbcore.sources import RawMessage
from tests import mailbag
from tests.nbcore.looking import MODELS, counts, labels, receive, scores, teach, write

MAIL = mailbag.message(body="A zebra")
PROBES = mailbag.spam(2, start=90) + mailbag.ham(2, start=90)


def only(library):
    (row,) = library.messages()
    return row.label, row.origin


def folder(tmp_path, name, messages=(MAIL,)):
    return [write(tmp_path / "mail" / name, mailbag.mbox(messages))]


CLAIMS = {
    "ham folder": lambda library: mailbag.add(library, [MAIL], "ham"),
    "spam folder": lambda library: mailbag.add(library, [MAIL], "spam"),
    "flag": lambda library: mailbag.add(library, [b"X-Status: A\n" + MAIL], "auto"),
    "click": lambda library: teach(library, spam=[MAIL]),
}


@pytest.mark.parametrize(
    ("claims", "outcome"),
    [
        (order, outcome)
        for claims, outcome in [
            (["ham folder", "spam folder"], (None, None)),
            (["flag", "spam folder"], ("ham", "flag")),
            (["click", "flag"], ("spam", "click")),
            (["ham folder", "spam folder", "click"], ("spam", "click")),
        ]
        for order in permutations(claims)
    ],
    ids=str,
)
def test_a_click_outranks_a_flag_and_a_flag_a_folder_in_any_order(library, claims, outcome):
    for claim in (*claims, claims[0]):
        CLAIMS[claim](library)
        assert library.check() == []
    assert only(library) == outcome


@pytest.mark.parametrize(
    ("name", "choice", "label"),
    [
        ("Junk", "auto", "spam"),
        ("Junk", "none", None),
        ("Inbox", "auto", None),
        ("Trash", "auto", None),
        ("Inbox", "ham", "ham"),
    ],
)
def test_what_a_folder_implies(library, tmp_path, name, choice, label):
    library.import_mail(folder(tmp_path, name), choice)
    assert only(library)[0] == label


@pytest.mark.parametrize("choice", ["auto", "ham", "spam"])
@pytest.mark.parametrize("name", ["Sent", "Drafts"])
def test_sent_and_drafts_never_train(library, tmp_path, name, choice):
    library.import_mail(folder(tmp_path, name, [b"X-Status: AF\n" + MAIL]), choice)
    assert counts(library) == (0, 0, [])
    assert library.teach() == []


def test_sent_mail_does_not_train_from_its_copy_in_another_folder(library, tmp_path):
    library.import_mail(folder(tmp_path, "Sent"))
    library.import_mail(folder(tmp_path, "Junk"))
    assert counts(library) == (0, 0, [])


def test_teach_stops_offering_a_message_that_turns_up_in_sent(library, tmp_path):
    library.import_mail(folder(tmp_path, "Archive"))
    assert len(library.teach()) == 1
    library.import_mail(folder(tmp_path, "Sent"))
    assert library.teach() == []


@pytest.mark.parametrize("route", ["stamped", "stamped earlier", "moved"])
def test_its_own_verdict_never_comes_back_as_a_label(library, tmp_path, route):
    stamped = b"X-Hamlight: spam; p=0.999\n" + MAIL
    if route == "moved":
        receive(library, [MAIL], stamped=True)
    elif route == "stamped earlier":
        receive(library, [MAIL])
        receive(library, [stamped])
    raw = stamped if route == "stamped" else MAIL
    library.import_mail(folder(tmp_path, "Junk", [raw]))
    library.receive([RawMessage(raw, "server", "junk")], labelled=True)
    assert only(library) == (None, None)


def test_spam_that_it_missed_is_learned_from_junk(library, tmp_path):
    library.import_mail(folder(tmp_path, "Junk", [b"X-Hamlight: ham; p=0.01\n" + MAIL]))
    assert only(library) == ("spam", "folder")


def test_mail_that_arrives_straight_in_junk_gives_no_label(library):
    receive(library, [MAIL], role="junk")
    assert only(library) == (None, None)


def test_a_cleared_label_is_not_imported_again(library):
    CLAIMS["spam folder"](library)
    library.mark(library.ids(), None)
    CLAIMS["spam folder"](library)
    assert only(library) == (None, None)


def test_the_later_of_two_training_folders_wins_but_cannot_overturn_a_click(library, tmp_path):
    def drop(name, *mail):
        (path,) = folder(tmp_path, name, mail)
        library.watches.add(path, name.split()[0])
        for watch in library.watches.all():
            library.watches.read(watch)

    for name in ("spam", "ham", "spam too"):
        drop(name, mailbag.message(name))
    for label in ("spam", "ham"):
        drop(label, MAIL)
        assert library.labels([4]) == [label]
    library.mark([4], "ham")
    drop("spam too", MAIL)
    assert library.labels([4]) == ["ham"]


@pytest.mark.parametrize("roles", [("junk", "inbox"), ("inbox", "junk")])
@pytest.mark.parametrize(("doubtful", "label"), [(True, None), (False, "spam")])
def test_a_stale_junk_folder_labels_nothing_that_is_also_elsewhere(library, roles, doubtful, label):
    for role in roles:
        library.receive([RawMessage(MAIL, role, role, doubtful=doubtful)], labelled=True)
    assert only(library)[0] == label


def test_the_same_label_again_changes_nothing(trained):
    ids = trained.ids("unlabelled")[:1]
    trained.mark(ids, "spam")
    before = counts(trained), scores(trained, PROBES)
    assert trained.mark([*ids, *ids], "spam") is None
    assert (counts(trained), scores(trained, PROBES)) == before
    trained.undo()
    assert trained.labels(ids) == [None]


def test_a_changed_label_first_takes_the_old_one_out(library):
    ids = receive(library, [MAIL])
    for label, seen in (("spam", [(1, 0)]), ("ham", [(0, 1)]), (None, [])):
        assert library.mark(ids, label) == Action("mark", label, 1)
        assert [(row.spam, row.ham) for row in library.words("zebra")] == seen
    assert library.classify(MAIL).log_odds == 0


def test_any_label_is_accepted_and_moves_every_model(trained):
    surest = trained.messages("unlabelled", order="score")[0]
    before = trained.log_odds(surest.id)
    assert surest.verdict == "spam"
    trained.mark([surest.id], "ham")
    after = trained.log_odds(surest.id)
    assert all(after[model] < before[model] for model in MODELS)
    (prediction,) = trained.predictions()
    assert (prediction.label, prediction.verdict) == ("ham", "spam")
    assert prediction.log_odds == pytest.approx(before)


@pytest.mark.parametrize("missing", [0, -1, 101, 10**30])
def test_marking_is_all_or_nothing(trained, missing):
    before = labels(trained)
    with pytest.raises(HamlightError, match=f"no message {missing}"):
        trained.mark([70, missing], "ham")
    assert labels(trained) == before


def test_it_learns_nothing_from_its_own_verdicts(trained):
    before = counts(trained), scores(trained, PROBES)
    receive(trained, mailbag.spam(30, start=50))
    trained.rescore()
    assert len(trained.messages("spam")) > 70
    assert (counts(trained), scores(trained, PROBES)) == before
