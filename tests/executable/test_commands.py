import bz2
import gzip
import lzma
import shutil
import sys

import pytest

from app import resources
from nbcore import Library
from tests import mailbag

MESSAGE = mailbag.message("Grüße", "Schöne Grüße aus Köln")
MBOX = mailbag.mbox([MESSAGE])

FILES = {
    "one.eml": MESSAGE,
    "Inbox": MBOX,
    "Maildir/cur/1.host": MESSAGE,
    "1.emlx": b"%d\n%b" % (len(MESSAGE), MESSAGE),
    "inbox.mbox.gz": gzip.compress(MBOX),
    "inbox.mbox.bz2": bz2.compress(MBOX),
    "inbox.mbox.xz": lzma.compress(MBOX),
}


@pytest.fixture
def mail(tmp_path):
    (tmp_path / "courrier reçu").mkdir()
    return tmp_path / "courrier reçu"


@pytest.mark.parametrize("name", FILES)
def test_it_reads_each_format(executable, mail, name):
    (mail / name).parent.mkdir(parents=True, exist_ok=True)
    (mail / name).write_bytes(FILES[name])
    assert [score["subject"] for score in executable.json("classify", mail)] == ["Grüße"]


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_it_reads_archives(executable, mail, kind):
    archive = shutil.make_archive(mail / "export", kind, resources.path("sample"))
    assert executable.json("import", archive)[0]["added"] == 60


@pytest.mark.parametrize(
    ("name", "messages"),
    [("pst/testPST.pst", 7), ("pst/testPST_variousBodyTypes.pst", 4), ("msg/htmlLink.msg", 1)],
)
def test_it_reads_outlook_files(executable, mail, shared, name, messages):
    copy = shutil.copy(shared / "formats" / name, mail)
    assert len(executable.json("classify", copy)) == messages


def test_it_knows_charsets_that_python_loads_on_demand(executable):
    raw = b"Subject: x\nContent-Type: text/plain; charset=shift_jis\n\n" + "請求書".encode("cp932")
    (executable.home / "bill.eml").write_bytes(raw)
    assert executable.json("explain", executable.home / "bill.eml")[0]["text"].strip() == "請求書"


def test_it_detects_a_charset_that_is_not_declared(executable):
    text = "Здравствуйте! Высылаю вам счёт за прошлый месяц, прошу оплатить его до пятницы."
    (executable.home / "bill.eml").write_bytes(b"Subject: x\n\n" + text.encode("koi8-r"))
    assert executable.json("explain", executable.home / "bill.eml")[0]["text"].strip() == text


def test_it_prints_any_script_into_a_pipe(executable):
    raw = mailbag.message("Grüße 中奖", "See https://shop.example.co.uk/")
    assert "Grüße 中奖" in executable.run("classify", given=raw).decode()


def test_it_learns_a_large_mailbox_and_filters_with_it(executable, mail):
    for label, make in (("spam", mailbag.spam), ("ham", mailbag.ham)):
        (mail / label).write_bytes(mailbag.mbox(make(3000)))
        assert executable.json("import", mail / label, "--label", label)[0]["added"] == 3000
    assert b"X-Hamlight: spam" in executable.run("filter", given=mailbag.spam(1, start=3000)[0])
    executable.run("check")


@pytest.mark.skipif(not shutil.which("gcc"), reason="gcc is not installed")
@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, the scripts install no compiler")
def test_its_parser_is_compiled(unpacked):
    assert list(unpacked.parent.glob("_internal/nbcore/mail/html/render.*.so"))


def test_it_weighs_mail_as_the_source_does(executable, mail):
    paths = sorted(shutil.copytree(resources.path("sample"), mail / "sample").glob("*.eml"))
    for label in ("spam", "ham"):
        executable.run("import", *[p for p in paths[::2] if label in p.name], "--label", label)
    scores = [each["log_odds"] for each in executable.json("classify", *paths)]
    with Library(executable.library) as library:
        assert scores == [each.log_odds for each in library.classify_paths(paths)]
    assert min(scores) < 0 < max(scores)


def test_the_textbook_and_the_help_are_there(executable, mail):
    (mail / "lines.csv").write_text("hello you,spam\nyou lost,spam\nabsence,ham\nmeeting late,ham")
    assert executable.json("textbook", mail / "lines.csv", "my meeting")[0]["spam"] == "4/847"
    assert b"textbook" in executable.run("--help")


@pytest.mark.skipif(sys.platform == "darwin", reason="an .app keeps its licences inside")
def test_the_licences_are_beside_it(unpacked):
    text = (unpacked.parent / "THIRD-PARTY-LICENCES.txt").read_text(encoding="utf-8")
    for title in ("Qt\n==", "\nPython 3.", "\nnumpy ", "\nlibpff-python "):
        assert title in text
