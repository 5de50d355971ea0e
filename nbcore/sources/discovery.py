"""Walks the paths that the user gave, and finds the mail folders in them."""

import os
import stat
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from nbcore.errors import SourceError
from nbcore.results import Progress, Skipped, no_progress
from nbcore.sources.files import Maildir, MessageFiles
from nbcore.sources.folder import NOT_MAIL, Folder, printable, unreadable
from nbcore.sources.layout import folder_names, is_index, is_leftover, is_message_name, is_storage
from nbcore.sources.maildir import has_flags
from nbcore.sources.mbox import Mbox
from nbcore.sources.recognise import Kind, kind_of
from nbcore.sources.roles import Role, role_within
from nbcore.sources.unpacking import READ_ERRORS, head_of

if TYPE_CHECKING:
    from nbcore.sources.archives import Archive

Parts = tuple[str, ...]  # of a path, from the one that the user gave downwards


def find_folders(
    paths: Iterable[str | Path], progress: Progress = no_progress
) -> tuple[list[Folder], list[Skipped]]:
    """Every mail folder at or below the paths, and the files that were passed over."""
    search = _Search(progress)
    given = {Path(os.path.abspath(path)): path for path in paths}  # noqa: PTH100  keeps links
    for path, typed in given.items():
        finds, skips = search.finds, len(search.skipped)
        search.start(path)
        # A shell's "*" brings indexes along with the mailboxes.
        if search.finds == finds and not (len(given) > 1 and is_index(path.name)):
            reasons = [skip.reason for skip in search.skipped[skips:] if skip.reason != NOT_MAIL]
            why = f" ({reasons[0]})" if reasons else ""
            raise SourceError(f"{printable(typed)} holds no mail{why}.")
    if given and not search.folders:
        raise SourceError(f"{', '.join(map(printable, given.values()))}: these hold no mail.")
    return list(search.folders.values()), search.skipped


class _Search:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self.folders: dict[str, Folder] = {}
        self.skipped: list[Skipped] = []
        self.finds = 0
        self._walked: set[str] = set()  # directories, with links resolved

    def start(self, path: Path) -> None:
        try:
            mode = path.stat().st_mode
        except FileNotFoundError:
            raise SourceError(f"{printable(path)} does not exist.") from None
        except OSError as error:
            raise SourceError(" ".join(unreadable(printable(path), error)) + ".") from error
        top = path
        while stat.S_ISDIR(mode) and _is_storage(top):
            top = top.parent
        if path.name == "mbox" and path.parent.suffix == ".mbox":
            top = path.parent
        self._walked = set(map(str, path.resolve().parents))  # a link upwards leads nowhere new
        pending = [(path, path.relative_to(top.parent).parts)]
        while pending:  # not recursion, which a deep tree would exhaust
            self._progress(0, 0)
            path, parts = pending.pop()
            try:
                pending += reversed(self._visit(path, parts))
            except READ_ERRORS as error:
                self.skipped.append(unreadable(printable(path), error))

    def _visit(self, path: Path, parts: Parts) -> list[tuple[Path, Parts]]:
        """Take in a file, or give what is to be visited in a directory."""
        status = path.stat()
        if stat.S_ISREG(status.st_mode):
            self._file(path, parts, status.st_size)
        elif not stat.S_ISDIR(status.st_mode):
            self.skipped.append(Skipped(printable(path), "not an ordinary file"))
        elif (real := os.path.realpath(path)) not in self._walked:
            self._walked.add(real)
            return [(path / name, (*parts, name)) for name in _worth_visiting(path)]
        return []

    def _file(self, path: Path, parts: Parts, size: int) -> None:
        if is_index(path.name, partial(head_of, path)):
            return
        if len(parts) > 1 and parts[-2] in ("cur", "new") and _is_maildir(path):
            self._message(path, parts, size, Maildir)
            return
        # Once a folder is known to hold mail, its other messages need not be opened twice.
        if is_message_name(path.name) and printable(_home(path, parts)) in self.folders:
            self._message(path, parts, size, MessageFiles)
            return
        head = head_of(path)
        kind = kind_of(head, path.name)
        if kind == "mbox" and _is_one_message(path, head, size):
            kind = "message"
        if kind == "msg":
            from nbcore.sources.outlook.msg import is_msg

            kind = "msg" if is_msg(path) else "other"
        if kind in ("message", "emlx", "msg"):
            maildir = has_flags(path.name)
            self._message(path, parts, size, Maildir if maildir else MessageFiles)
        elif kind == "mbox":
            self._keep(Mbox(path, *_name_and_role(path, parts), head))
        elif kind == "pst":
            from nbcore.sources.outlook.pst import pst_folders

            for folder in pst_folders(path):
                if isinstance(folder, Skipped):
                    self.skipped.append(folder)
                else:
                    self._keep(folder)
        elif kind in ("zip", "tar"):
            archive = _archive_class(path, kind)(path, *_name_and_role(path, parts))
            if archive.holds_mail():
                self._keep(archive)
            else:
                self.skipped.append(Skipped(printable(path), NOT_MAIL))
        elif kind == "other" or (size and not head):
            self.skipped.append(Skipped(printable(path), NOT_MAIL))
        elif is_message_name(path.name):
            self.skipped.append(Skipped(printable(path), "an empty file"))

    def _message(self, path: Path, parts: Parts, size: int, kind: type[MessageFiles]) -> None:
        home = _home(path, parts)
        folder = self.folders.get(printable(home))
        if not isinstance(folder, MessageFiles):
            folder = kind(home, *_name_and_role(home, parts[:-1]))
        if path not in folder.files:
            folder.add(path, size)
        self._keep(folder)

    def _keep(self, folder: Folder) -> None:
        self.folders.setdefault(folder.key, folder)
        self.finds += 1


def _archive_class(path: Path, kind: Kind) -> "type[Archive]":
    from nbcore.sources.archive_formats import Tar, Zip, is_olm

    if kind == "zip" and is_olm(path):
        from nbcore.sources.outlook.olm import Olm

        return Olm
    return Zip if kind == "zip" else Tar


def _worth_visiting(directory: Path) -> list[str]:
    above = directory.parts[-2:]
    with os.scandir(directory) as entries:
        is_link = {
            entry.name: entry.is_symlink()
            for entry in entries
            if not is_leftover((*above, entry.name), entry.is_dir(follow_symlinks=False))
        }
    names = set(is_link)
    if "prefs.js" in names and names & {"Mail", "ImapMail"}:  # a Thunderbird profile
        names &= {"Mail", "ImapMail"}
    if "tmp" in names and (directory / "cur").is_dir():
        names -= {"tmp"}  # deliveries that have not finished
    # A folder comes before links to it, to keep its own name, and MH's message 9 before its 10.
    return sorted(names, key=lambda name: (is_link[name], len(name) if name.isdigit() else 0, name))


def _is_storage(directory: Path) -> bool:
    return is_storage(directory.name, directory.parent.name)


def _is_maildir(file: Path) -> bool:
    """Tells cur/ and new/ from ordinary folders that happen to be called so."""
    home, name = file.parent.parent, file.name
    if file.parent.name == "new":
        return (home / "cur").is_dir()
    return name[0].isdigit() or has_flags(name) or is_message_name(name) or (home / "new").is_dir()


def _is_one_message(path: Path, head: bytes, size: int) -> bool:
    """Whether a file with a "From " line is a saved message, rather than a folder."""
    if is_message_name(path.name) or has_flags(path.name):
        return True
    numbered = path.name.removeprefix("msg.") != path.name or path.name[0].isdigit()
    indexed = path.with_name(f"{path.name}.msf").exists()
    return numbered and not indexed and size < 1 << 20 and b"\nFrom " not in head


def _home(file: Path, parts: Parts) -> Path:
    """The directory of a message file's folder, or the file itself if it was given alone."""
    home = file.parent if len(parts) > 1 else file
    for _ in parts[2:]:
        if not _is_storage(home):
            break
        home = home.parent
    return home


def _name_and_role(path: Path, parts: Parts) -> tuple[str, Role]:
    names = folder_names(parts)
    return "/".join(names) or path.name, role_within(names)
