import shutil
from pathlib import Path

import numpy as np
import pytest

from app import resources
from tests import mailbag
from tests.nbcore.recovery import harm
from tests.shipping.screen import LARGE_BARS, READER, ROW_BARS, Screen, eventually

BUTTONS = {"spam": (155, 47), "ham": (240, 47)}
FIRST_ROW = (350, 150)


@pytest.fixture
def screen(executable, tmp_path):
    with Screen(tmp_path) as screen:
        executable.environment["DISPLAY"] = screen.display
        yield screen
    assert [log.read_text() for log in executable.home.rglob("errors.log")] == []


@pytest.fixture(params=["sample", "spamassassin"])
def truth(request, executable, tmp_path):
    """Imports a set of mail with no labels, and gives the right label for each file name."""
    if request.param == "sample":
        folder = shutil.copytree(resources.path("sample"), tmp_path / "sample")
        labels = {path.name: path.name.partition("-")[0] for path in folder.iterdir()}
    else:
        (archive,) = (request.getfixturevalue("shared") / "corpora").glob("spamassassin.*")
        shutil.unpack_archive(archive, tmp_path)
        folder = tmp_path / "spamassassin/data"
        lines = map(str.split, (folder.parent / "index").read_text().splitlines())
        labels = {Path(name).name: label for label, name in lines}
    (summary,) = executable.json("import", folder, "--label", "none")
    assert summary["added"] + summary["duplicates"] == len(labels)
    return labels


def test_twenty_clicks_move_the_bars_and_are_kept(executable, screen, truth):
    rows = executable.json("list", "--limit", "20")
    labels = [truth[Path(row["source"]).name] for row in rows]
    areas = {"reader": READER, "large bars": LARGE_BARS, "row bars": ROW_BARS}
    moved = dict.fromkeys(areas, 0)

    def labelled():
        (stats,) = executable.json("stats")
        return stats["spam"] + stats["ham"]

    with screen.running(executable.command()):
        screen.click(*FIRST_ROW)
        for count, label in enumerate(labels, 1):
            screen.settle()
            before = {name: screen.pixels(*area) for name, area in areas.items()}
            if count % 2:
                screen.click(*BUTTONS[label])
            else:
                screen.press(label[0])
            eventually(lambda count=count: labelled() == count)
            screen.settle()
            for name, area in areas.items():
                moved[name] += not np.array_equal(before[name], screen.pixels(*area))
            if count < len(labels):
                screen.press("j")
        other = "ham" if label == "spam" else "spam"
        for area in (LARGE_BARS, READER):
            eventually(lambda at=area: screen.coloured(at, label) > screen.coloured(at, other))
    # Some clicks only confirm what it was sure of already.
    assert min(moved.values()) >= 5, moved
    assert [row["label"] for row in executable.json("list", "--limit", "20")] == labels

    with screen.running(executable.command()):
        screen.press("ctrl+z")
        eventually(lambda: labelled() == 19)
    executable.run("check")


def test_every_page_and_dialog_is_in_the_bundle(executable, screen, tmp_path):
    sample = shutil.copytree(resources.path("sample"), tmp_path / "sample")
    executable.run("import", sample, "--label", "ham")
    with screen.running(executable.command()):
        screen.visit_everything()
        screen.press("alt+h")
        screen.settle()
        screen.press("a")
        screen.focus("About Hamlight")
        screen.press("Escape")


def test_it_does_the_main_job_on_a_library_in_format_1(executable, screen, tmp_path):
    def labels():
        return {row["id"]: row["label"] for row in executable.json("list")}

    harm.sample(executable.library)
    with screen.running(executable.command()):  # the window is what updates it
        before = labels()
        newest = next(iter(before))
        label = "ham" if before[newest] == "spam" else "spam"
        screen.click(*FIRST_ROW)
        screen.settle()
        screen.click(*BUTTONS[label])
        eventually(lambda: labels() == before | {newest: label})
    assert {"spam", "ham"} <= set(before.values())
    executable.run("undo")
    assert labels() == before
    for label, make in (("spam", mailbag.spam), ("ham", mailbag.ham)):
        (tmp_path / label).write_bytes(mailbag.mbox(make(300, start=1000)))
        assert executable.json("import", tmp_path / label, "--label", label)[0]["added"] == 300
    assert b"X-Hamlight: spam" in executable.run("filter", given=mailbag.spam(1, start=3000)[0])
    executable.run("check")
