import pytest

from nbcore.errors import HamlightError
from nbcore.textbook.spreadsheet import MAX_CSV_BYTES, read_examples

CLEAN = 'text,label\n"café gratuit, très bon",spam\nréunion à midi,no spam\n'
EXPECTED = [("café gratuit, très bon", "spam"), ("réunion à midi", "ham")]

SAVED_AS = {
    "clean": CLEAN.encode(),
    "no heading": CLEAN.partition("\n")[2].encode(),
    "Excel UTF-8": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel on Windows": CLEAN.encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "Unicode text": "café gratuit, très bon\tspam\r\nréunion à midi\tham\r\n".encode("utf-16"),
    "semicolons": "sep=;\ncafé gratuit, très bon;SPAM\nréunion à midi;No Spam\n".encode(),
    "title and empty rows": f"My mail,\n,\n{CLEAN},\n\n".encode(),
    "label first": 'v1,v2,,\nspam,"café gratuit, très bon",,\nham,réunion à midi,,'.encode(),
    "numbered": ',Text,Label\n0, "café gratuit, très bon", spam\n1,réunion à midi ,ham'.encode(),
}


@pytest.fixture
def read(tmp_path):
    def read_bytes(data):
        (tmp_path / "lines.csv").write_bytes(data)
        return read_examples(tmp_path / "lines.csv")

    return read_bytes


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(read, form):
    assert read(SAVED_AS[form]) == EXPECTED


def test_a_line_whose_text_is_a_label_or_a_heading_is_still_text(read):
    assert read(b"text,ham\nspam,ham\nham,spam\n") == [
        ("text", "ham"),
        ("spam", "ham"),
        ("ham", "spam"),
    ]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"hello,spma\nyou,spam\nlate,ham\n", "line 1: the label is 'spma'"),
        (b"text,label\nyou,spam\nlate,\n", "line 3: the label is ''"),
        (b"you,spam\nlate,ham\nhello, you,spam\n", "line 3.*commas in quotes"),
        (b'you,spam\nlate,ham\n"hello,spam\nlost,spam\n', "line 3"),
        (b"spam\nham\n", "no column of text"),
        (b"text,label\n,spam\n,ham\n", "no column of text"),
        (b"", "no rows"),
        (b"PK\x03\x04\x00\x00\xff\xfe", "no rows"),
    ],
)
def test_a_row_that_makes_no_sense_is_named_and_never_dropped(read, data, complaint):
    with pytest.raises(HamlightError, match=complaint):
        read(data)


def test_a_file_past_the_limit_is_refused(read):
    with pytest.raises(HamlightError, match="limit of 2 MB"):
        read(b"a" * (MAX_CSV_BYTES + 1))
