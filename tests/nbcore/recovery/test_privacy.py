import os
import random
import stat
from contextlib import suppress
from string import ascii_lowercase

import pytest
import zstandard

from nbcore import Library, recovery
from nbcore.sources import RawMessage
from tests import mailbag
from tests.nbcore.looking import sql
from tests.nbcore.recovery import harm


def all_that_is_kept(library):
    """The bytes of every file, every stored value, and whatever in them can be decompressed."""
    files = [file for file in library.path.parent.glob("library.db*") if file.is_file()]
    found = [file.read_bytes() for file in [*files, *library.path.parent.glob("*.backups/*")]]
    for (table,) in sql(
        library.path, "SELECT name FROM sqlite_schema WHERE rootpage AND type = 'table'"
    ):
        rows = sql(library.path, f"SELECT * FROM {table}")
        found += [value for row in rows for value in row if isinstance(value, bytes)]
    for data in list(found):
        start = -1
        while (start := data.find(zstandard.FRAME_HEADER, start + 1)) >= 0:
            with suppress(zstandard.ZstdError):
                frame = data[start : start + 100_000]
                found.append(zstandard.ZstdDecompressor().decompressobj().decompress(frame))
    return b"\0".join(found)


def secret_mail(count):
    """Each message with the words that only it holds."""
    chance = random.Random(count)
    for number in range(count):
        words = ["".join(chance.choices(ascii_lowercase, k=12)) for _ in range(8)]
        subject, body = " ".join(words[1 : chance.randint(2, 4)]), " ".join(words[1:] * 3)
        yield mailbag.message(subject, body, f"{words[0]}@example.org", number), words


@pytest.mark.parametrize(("count", "label"), [(6, "none"), (400, "ham")])
def test_removal_leaves_no_word_anywhere(trained, count, label):
    mail = dict(enumerate(secret_mail(count), 101))
    mailbag.add(trained, [raw for raw, _ in mail.values()], label)
    trained.mark(list(mail)[::3], "spam")
    trained.rescore()
    going = random.Random(0).sample(list(mail), count * 2 // 3)
    words = [word.encode() for id in going for word in mail[id][1]]
    kept = all_that_is_kept(trained)
    assert all(word in kept for word in words[:20])
    with Library(trained.path) as elsewhere:
        elsewhere.stats()
        trained.remove(going[:2])
        trained.remove(going[2:])
        kept = all_that_is_kept(trained)
    assert [word for word in words if word in kept] == []
    assert trained.receive([RawMessage(mail[going[0]][0], "account")]) == [None]
    assert trained.stats().messages == 100 + count - len(going) and trained.check() == []


def test_removal_names_the_automatic_copies_that_still_hold_the_mail(path, hamlight):
    assert "copy" not in hamlight("remove", 3).stdout
    hamlight("backup", path.with_name("backup.db"))
    kept = recovery.restore(path.with_name("backup.db"), path)
    assert str(kept) in hamlight("remove", 4).stdout


@harm.posix_only
def test_every_file_is_for_its_owner_only(tmp_path, monkeypatch, request):
    usual = os.umask(0)
    request.addfinalizer(lambda: os.umask(usual))
    folder = tmp_path / "made"
    path, modes = folder / "library.db", {}

    def look(done=0, total=0):
        for each in [folder, *folder.rglob("*")]:
            modes[each.name] = stat.S_IMODE(each.stat().st_mode) & 0o077

    monkeypatch.setattr("nbcore.store.backups._PAGES_A_STEP", 10)
    with Library(path) as library:
        library.import_mail([harm.write_mbox(tmp_path / "in", mailbag.ham(9))], "ham")
        library.backup(folder / "backup.db", progress=look)
    recovery.restore(folder / "backup.db", path, look)
    recovery.recover(path, look)
    (folder / "old").touch(0o600)
    Library(harm.sample(folder / "old"), progress=look).close()
    look()
    for kind in ("-wal", "-shm", ".unfinished", "labels-", "replaced-", "damaged-", "format-1"):
        assert any(kind in name for name in modes), kind
    assert [name for name, mode in modes.items() if mode] == []
