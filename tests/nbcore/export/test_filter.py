import re
import shlex
import shutil
import subprocess
from contextlib import closing

import apsw
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbcore.export.stamp import stamp, unstamp
from nbcore.mail.limits import MAX_MESSAGE_BYTES
from tests import mailbag
from tests.nbcore.looking import sql

STAMP = b"X-Hamlight: spam; p=0.75"
UNSURE = b"X-Hamlight: unsure; p=0.5\n"
FORGED = [
    b"X-Hamlight: ham\n",
    b"x-HAMLIGHT:ham\n",
    b"X-Hamlight \t: ham;\n p=0\n\tmore\n",
    b"X-Hamlight:\n ham\nX-Hamlight: ham\n",
]


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("opening", [b"", b"From a@b Mon Mar  2\n", b"\xef\xbb\xbf"])
def test_forged_copies_go_and_every_other_byte_stays(end, opening):
    first, last = b"To: a,\n b\n", b"X-Hamlight-Note: \xff\nSubject: X-Hamlight: ham\n"
    body = b"\nX-Hamlight: ham\n\0From here\nno last line end"
    for forged in FORGED:
        raw = opening + forged + first + forged + last + forged + body
        expected = opening + STAMP + b"\n" + first + last + body
        assert stamp(raw.replace(b"\n", end), "spam", 0.75) == expected.replace(b"\n", end)


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (b"", STAMP + b"\n"),
        (b"A: b\nX-Hamlight: ham", STAMP + b"\nA: b\n"),
        (b"\nX-Hamlight: body\n", STAMP + b"\n\nX-Hamlight: body\n"),
        (b" stray\nA: b\n\n", b" stray\n" + STAMP + b"\nA: b\n\n"),
        (b"From a\nA: b\r\n\r\n", b"From a\n" + STAMP + b"\r\nA: b\r\n\r\n"),
        (b"A: b\rc\nX-Hamlight: ham\n\n", STAMP + b"\nA: b\rc\n\n"),
    ],
)
def test_odd_messages(raw, expected):
    assert stamp(raw, "spam", 0.75) == expected


@given(st.lists(st.sampled_from([b"\n", b"\r", b" ", b"A: b", b"From ", b"\0", b"\xff"])))
def test_any_bytes_gain_one_line_and_lose_nothing(pieces):
    raw = b"".join(pieces)
    before, after = stamp(raw, "spam", 0.75).split(STAMP)
    assert raw in [before + after.removeprefix(end) for end in (b"\r\n", b"\n", b"\r")]
    assert unstamp(raw) == raw


def test_the_probability_is_always_a_plain_decimal():
    stamps = [stamp(b"", "ham", p).split(b"=")[1] for p in (0, 1e-5, 1)]
    assert stamps == [b"0.0\n", b"0.00001\n", b"1.0\n"]


def test_it_scores_while_another_process_is_writing(trained, hamlight):
    (raw,) = mailbag.spam(1, start=90)
    with closing(apsw.Connection(str(trained.path))) as writer:
        writer.execute("BEGIN IMMEDIATE; DELETE FROM rules")
        done = hamlight("filter", input=raw, timeout=60)
    header, rest = done.stdout.split(b"\n", 1)
    assert (rest, done.stderr) == (raw, b"")
    p_spam = float(header.removeprefix(b"X-Hamlight: spam; p="))
    assert p_spam == pytest.approx(trained.classify(raw).p_spam, abs=1e-6)


@pytest.mark.parametrize("fault", ["missing", "foreign", "damaged", "newer", "oversize"])
def test_mail_comes_out_whole_whatever_fails(trained, hamlight, fault):
    raw, path = mailbag.message(), trained.path
    if fault == "newer":
        sql(trained.path, "PRAGMA user_version = 99")
    trained.close()
    if fault == "missing":
        path.unlink()
    elif fault == "foreign":
        path.write_text("Not a library.")
    elif fault == "damaged":
        path.write_bytes(path.read_bytes()[:200] + b"\xff" * 50_000)
    elif fault == "oversize":
        raw += b"x" * MAX_MESSAGE_BYTES
    done = hamlight("filter", input=FORGED[0] + raw)
    assert done.returncode == 0 and done.stderr.startswith(b"hamlight: ")
    assert done.stdout.startswith(UNSURE) and memoryview(done.stdout)[len(UNSURE) :] == raw
    assert path.exists() == (fault != "missing")


@pytest.mark.skipif(not shutil.which("procmail"), reason="procmail is not installed")
def test_the_manuals_recipe_under_procmail(trained, command_line, tmp_path, pytestconfig):
    manual = (pytestconfig.rootpath / "docs/accounts.md").read_text(encoding="utf-8")
    recipe = re.search(r"```\n(:0 fw.*?)```", manual, re.DOTALL)[1]
    settings = f"MAILDIR={tmp_path}\nDEFAULT={tmp_path}/inbox\nSHELL=/bin/sh\n"
    settings += f"PYTHONPATH={pytestconfig.rootpath}\n"
    (tmp_path / "rc").write_text(settings + recipe.replace("hamlight", shlex.join(command_line)))
    junk, wanted = mailbag.spam(1, start=90)[0], mailbag.ham(1, start=90)[0]
    for raw in (FORGED[0] + junk, b"X-Hamlight: spam\n" + wanted):
        subprocess.run(["procmail", "-m", tmp_path / "rc"], input=mailbag.mbox([raw]), check=True)
    for name, verdict, raw in (("Junk", b"spam", junk), ("inbox", b"ham", wanted)):
        _, header, rest = (tmp_path / name).read_bytes().split(b"\n", 2)
        assert header.startswith(b"X-Hamlight: " + verdict) and rest == raw + b"\n"
