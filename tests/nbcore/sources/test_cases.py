"""Inputs that have broken other products, imported into a library. See cases/expected.json."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.nbcore.sources.making import emlx, mail, mailbox, write

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
DATED = "Date: Mon, 2 Mar 2026 09:00:00 +0000\n"


@pytest.mark.parametrize("name", EXPECTED)
def test_case(library, tmp_path, name):
    case, expected = shutil.copytree(CASES / name, tmp_path / name), EXPECTED[name]
    if os.name == "posix":  # Maildir's colon is kept as "!", since Windows cannot check it out
        for file in list(case.rglob("*!2,*")):
            file.rename(file.with_name(file.name.replace("!", ":")))
    library.import_mail([case])
    rows = library.messages()
    text = " ".join(word for row in rows for word in row.text.split())
    assert sorted(row.subject for row in rows) == sorted(expected["subjects"])
    assert [phrase for phrase in expected.get("has", []) if phrase not in text] == []
    assert [phrase for phrase in expected.get("lacks", []) if phrase in text] == []
    assert expected.get("labels", {}).items() <= {row.subject: row.label for row in rows}.items()
    assert library.import_mail([case]).added == 0


def test_files_that_real_programs_wrote(library, shared):
    summary = library.import_mail([shared / "formats"])
    assert {skip.reason for skip in summary.skipped} == {
        "not mail",
        "a contact, not mail",
        "a note, not mail",
    }
    assert {Path(skip.source).name for skip in summary.skipped if skip.reason == "not mail"} == {
        "LICENSE"
    }
    assert summary.added + summary.duplicates == 183


def test_a_message_that_was_still_being_written_is_completed(library, tmp_path):
    data = mailbox(mail("one"), mail("two", "first half, second half\n", DATED))
    for length in (len(data) - 10, len(data)):
        library.import_mail([write(tmp_path / "mail", {"Inbox": data[:length]})])
    assert sorted(row.text.strip() for row in library.messages()) == [
        "first half, second half",
        "ordinary words",
    ]


@pytest.mark.parametrize("missing", [1, 2])
def test_a_mailbox_without_its_last_line_ends_loses_nothing(library, tmp_path, missing):
    data = mailbox(*(mail("alert", f"{disk} is full\n", DATED) for disk in ("home", "backup")))
    assert library.import_mail([write(tmp_path / "mail", {"Inbox": data[:-missing]})]).added == 2


def test_a_complete_copy_replaces_a_partial_emlx(library, tmp_path):
    whole = mail("one", "first half, second half\n", DATED)
    write(tmp_path, {"1.partial.emlx": emlx(whole[:-12]), "1.eml": whole})
    for name in ("1.partial.emlx", "1.eml", "1.partial.emlx"):
        library.import_mail([tmp_path / name])
    assert [row.text.strip() for row in library.messages()] == ["first half, second half"]
