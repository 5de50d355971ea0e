"""What each command does, and the fields that it prints."""

import math

import pytest

from nbcore import Library
from tests import mailbag
from tests.nbcore.looking import MODELS, counts, receive, sql, teach, write

SCORE_FIELDS = {"source", "subject", "verdict", "p_spam", "log_odds"}
(SPAM,), (HAM,) = mailbag.spam(1, start=90), mailbag.ham(1, start=90)


def totals(command):
    (stats,) = command("stats", "--json").objects
    return stats["messages"], stats["spam"], stats["ham"]


def test_import_counts_what_it_added_and_names_what_it_skipped(command, tmp_path):
    write(tmp_path / "mail/Junk", mailbag.mbox(mailbag.spam(3) + mailbag.spam(1)))
    write(tmp_path / "mail/Inbox", mailbag.mbox(mailbag.ham(2)))
    photo = write(tmp_path / "mail/photo.png", b"\x89PNG\r\n\x1a\n" + bytes(100))
    (summary,) = command("import", "mail", "--json").objects
    (skipped,) = summary["skipped"]
    assert (summary["added"], summary["duplicates"], skipped["source"]) == (5, 1, str(photo))
    assert totals(command) == (5, 3, 0)
    again = command("import", "mail")
    assert f"Skipped {photo}: {skipped['reason']}" in again.out
    assert command("import", "mail/Inbox", "--label", "ham").status == 0
    assert totals(command) == (5, 3, 2)


def test_list_prints_every_field(command, tmp_path):
    path = write(tmp_path / "a.eml", mailbag.message("Grüße 🎉", "One\n\nTwo"))
    command("import", "a.eml", "--label", "ham")
    (row,) = command("list", "--json").objects
    assert row.keys() >= SCORE_FIELDS
    assert row["source"].startswith(str(path))
    assert {name: row[name] for name in ("id", "date", "from", "subject", "label", "verdict")} == {
        "id": 1,
        "date": "2026-03-02T09:00:00+00:00",
        "from": "Ana <ana@example.org>",
        "subject": "Grüße 🎉",
        "label": "ham",
        "verdict": "unsure",
    }
    assert "text" not in row
    assert command("list", "--json", "--text").objects == [row | {"text": "One\n\nTwo"}]


def test_list_filters_orders_and_limits(command, trained):
    for options in [
        {},
        {"only": "spam"},
        {"only": "unlabelled", "search": "jackp", "order": "score"},
        {"only": "ham", "limit": 3},
    ]:
        arguments = [f"--{name}={value}" for name, value in options.items()]
        listed = [
            (row["id"], row["log_odds"]) for row in command("list", "--json", *arguments).objects
        ]
        assert listed == [(row.id, row.log_odds) for row in trained.messages(**options)] != []
    assert len(command("list").out.splitlines()) == 100
    (question,) = command("list", "--order", "teach", "--limit", 1, "--json").objects
    assert question["label"] is None


def test_mark_undo_and_redo(command, library):
    receive(library, mailbag.spam(3))
    for arguments, spam, ham in [
        (["undo"], 0, 0),
        (["mark", "spam", 1, 2, 3], 3, 0),
        (["mark", "ham", 2], 2, 1),
        (["mark", "none", 1], 1, 1),
        (["undo"], 2, 1),
        (["undo"], 3, 0),
        (["redo"], 2, 1),
        (["reset", "--yes"], 0, 0),
        (["redo"], 0, 0),
        (["undo"], 2, 1),
    ]:
        assert command(*arguments).status == 0
        assert totals(command) == (3, spam, ham)
    assert command("remove", 2, "--yes").status == 0
    assert totals(command) == (2, 2, 0)


@pytest.mark.parametrize("model", MODELS)
def test_classify_scores_paths_and_standard_input_and_stores_nothing(command, trained, model):
    path, before = (
        write(trained.path.parent / "new.mbox", mailbag.mbox([SPAM, HAM])),
        counts(trained),
    )
    spam, ham = command("classify", path, "--model", model, "--json").objects
    (piped,) = command("classify", "--model", model, "--json", input=SPAM).objects
    assert command("classify", "-", "--model", model, "--json", input=SPAM).objects == [piped]
    assert spam.keys() >= SCORE_FIELDS
    assert spam["source"].startswith(str(path))
    assert (spam["verdict"], ham["verdict"]) == ("spam", "ham")
    assert piped["log_odds"] == trained.classify(SPAM, model).log_odds
    assert spam["log_odds"] == pytest.approx(piped["log_odds"], abs=1e-9)
    assert (trained.stats().messages, counts(trained)) == (100, before)


def test_log_odds_are_finite_and_never_clipped(command, trained):
    raw = mailbag.message(body="jackpot " * 5000)
    (score,) = command("classify", "--model=multinomial", "--json", input=raw).objects
    assert score["p_spam"] == 1
    assert 10_000 < score["log_odds"] < math.inf


@pytest.mark.parametrize("model", MODELS)
def test_explain_takes_an_id_or_a_path(command, trained, model):
    raw = mailbag.message("🎉 Jackpot", "𝐀 garden")
    (id,), path = receive(trained, [raw]), write(trained.path.parent / "a.eml", raw)
    by_id, by_path = (
        command("explain", m, "--model", model, "--json").objects[0] for m in (id, path)
    )
    assert by_id | {"source": ""} == by_path | {"source": ""}
    assert (by_id["subject"], by_id["text"]) == ("🎉 Jackpot", "𝐀 garden")
    total = by_id["prior"] + sum(each["weight"] for each in by_id["evidence"])
    assert total == pytest.approx(by_id["log_odds"], abs=1e-9)
    spans = {(each["field"], each["text"]): each["spans"] for each in by_id["evidence"]}
    assert (spans["subject", "jackpot"], spans["body", "garden"]) == ([[2, 9]], [[2, 8]])


def test_the_printed_evidence_adds_up(command, trained):
    *weights, total = (
        float(line.split()[0]) for line in command("explain", 61).out.splitlines()[3:]
    )
    assert sum(weights) == pytest.approx(total, abs=0.02)


def test_a_list_says_what_holds_a_verdict_back(command, library):
    mailbag.add(library, mailbag.spam(1), "spam")
    mailbag.add(library, mailbag.ham(1), "ham")
    assert command("list").out.count("[held: few-labels]") == 2


def test_check_does_not_call_a_missing_library_sound(command, tmp_path):
    outcome = command("check")
    assert (outcome.status, "no library" in outcome.err) == (1, True)
    assert not list(tmp_path.glob("*.db"))


def test_an_import_says_how_many_labels_it_cancels(command, trained, tmp_path):
    (tmp_path / "again").write_bytes(mailbag.mbox(mailbag.spam(5)))
    outcome = command("import", tmp_path / "again", "--label", "ham")
    assert "Left 5 with no label" in outcome.out
    assert trained.stats().spam == 25


def test_check_fails_on_wrong_counts_until_they_are_repaired(command, trained):
    assert command("check").status == 0
    sql(trained.path, "UPDATE words SET in_ham = in_ham + 1 WHERE word = 'garden'")
    failed = command("check")
    assert (failed.status, failed.out, "recount" in failed.err) == (1, "", True)
    repaired = command("check", "--repair")
    assert (repaired.status, "Mended" in repaired.out) == (0, True)
    assert command("check").status == 0


@pytest.mark.parametrize("model", MODELS)
def test_evaluate_scores_and_then_learns_as_clicks_do(command, tmp_path, model):
    mail = [raw for pair in zip(mailbag.spam(7), mailbag.ham(7), strict=True) for raw in pair]
    stream = [(f"data/{n}.eml", ("spam", "ham")[n % 2], raw) for n, raw in enumerate(mail)]
    expected = []
    with Library(None) as library:
        for name, label, raw in stream:
            write(tmp_path / "corpus" / name, raw)
            score = library.classify(raw, model)
            expected.append([name, label, pytest.approx(score.log_odds, abs=1e-9), score.verdict])
            teach(library, **{label: [raw]})
    index = "".join(f"{label} {name}\r\n" for name, label, _ in stream)
    write(tmp_path / "corpus/index", index.encode())
    lines = map(str.split, command("evaluate", "corpus/index", "--model", model).out.splitlines())
    assert [[*line[:2], float(line[2]), line[3]] for line in lines] == expected
    assert not (tmp_path / "library.db").exists()


def test_repeats_count_in_an_evaluation(command, tmp_path):
    write(tmp_path / "s", SPAM)
    write(tmp_path / "h", HAM)
    write(tmp_path / "index", b"ham h\nspam s\nspam s\nspam s\n")
    lines = command("evaluate", "index", "--model", "bernoulli").out.splitlines()
    _, unknown, once, twice = (float(line.split()[2]) for line in lines)
    assert 0 == unknown < once < twice


def test_caution_is_shown_and_set(command, library):
    assert "Caution 0.5:" in command("caution").out
    assert "Caution 1:" in command("caution", 1).out
    assert library.caution == 1
