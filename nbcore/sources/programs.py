"""Finds where the mail programs on this computer keep their mail."""

import configparser
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# Patterns are below the home directory. Those of other systems simply match nothing.
_THUNDERBIRD_HOMES = (
    ".thunderbird",
    ".mozilla-thunderbird",
    ".config/thunderbird",
    "snap/thunderbird/common/.thunderbird",
    ".var/app/org.mozilla.[Tt]hunderbird*/.thunderbird",
    ".var/app/eu.betterbird.Betterbird/.thunderbird",
    "Library/Thunderbird",
    "AppData/Roaming/Thunderbird",
    "AppData/Local/Packages/MozillaThunderbird.*/LocalCache/Roaming/Thunderbird",  # the Store's
)
_STORES = (
    ("Apple Mail", "Library/Mail"),
    ("Outlook", "Documents/Outlook*/*.pst"),
    ("Outlook", "OneDrive*/Documents/Outlook*/*.pst"),
    ("Outlook", "AppData/Local/Microsoft/Outlook/*.[op]st"),
    ("Evolution", ".local/share/evolution/mail/local"),
    ("Evolution", ".var/app/org.gnome.Evolution/data/evolution/mail/local"),
    ("KMail", ".local/share/local-mail"),
    ("Maildir", "Maildir"),
    ("Maildir", ".maildir"),
    ("Mail folder", "[Mm]ail"),
    ("Mail folder", ".mail"),
    ("Gmail Takeout", "Downloads/takeout-*.zip"),
    ("Gmail Takeout", "Downloads/takeout-*.tgz"),
)


class MailProgram(NamedTuple):
    """A store of mail, to give to `find_folders`."""

    name: str
    path: Path


def mail_programs() -> list[MailProgram]:
    """The stores in the user's home directory, and their system mailbox."""
    programs = [
        MailProgram("Thunderbird", profile)
        for pattern in _THUNDERBIRD_HOMES
        for home in _matches(pattern)
        for profile in _thunderbird_profiles(home)
    ]
    programs += [MailProgram(name, path) for name, pattern in _STORES for path in _matches(pattern)]
    with suppress(KeyError, OSError):
        if (spool := Path(os.environ["MAIL"])).stat().st_size:
            programs.append(MailProgram("System mailbox", spool))
    return list({os.path.realpath(program.path): program for program in programs}.values())


def _matches(pattern: str) -> list[Path]:
    with suppress(OSError):
        return sorted(Path.home().glob(pattern))
    return []


def _thunderbird_profiles(home: Path) -> Iterator[Path]:
    profiles = configparser.ConfigParser(interpolation=None, strict=False)
    with suppress(configparser.Error, OSError, ValueError):
        profiles.read(home / "profiles.ini", encoding="utf-8-sig")
        for section in profiles.values():
            profile = home / section.get("Path", "")  # an absolute path stands alone
            if "Path" in section and any((profile / n).is_dir() for n in ("Mail", "ImapMail")):
                yield profile
