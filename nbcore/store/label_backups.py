"""Small automatic copies of what cannot be imported again: labels, rules and settings.

A label is kept under its message's identity, which is a hash, so they hold no text of any mail.
"""

import json
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from nbcore.errors import HamlightError, LibraryError
from nbcore.store import rules, settings
from nbcore.store.database import Database
from nbcore.store.files import (
    backups_folder,
    made_backups_folder,
    plain_file_errors,
    written_whole,
)
from nbcore.store.packing import pack, unpack

FORMAT = 2  # as the library's, whose identities they hold
_USER_SETTINGS = ["caution"]
# The number gives their order, since a clock can be wrong. Format 1's names have none.
_NAME = re.compile(r"labels-(\d{8}T\d{6}Z)-(?:n(\d+))?")
_ENDING = ".json.zst"
_BEFORE_LOSS = ".before-loss"

# So few are saved after every change. More would be felt, so they wait for a pause or closing.
_FEW_LABELS = 2000
_SECONDS_BETWEEN = 600
# The newest backup of each hour, day and month is kept, for so many of each.
_PERIODS_KEPT = {"%Y%m%d%H": 3, "%Y%m%d": 7, "%Y%m": 4}
_LOSSES_KEPT = 6
_LARGE_LOSS = 10
_CLICK = 3  # the origin, as the labels table has it
_UNREADABLE = (LibraryError, ValueError, LookupError, TypeError)


class Saved(NamedTuple):
    format: int
    labels: dict[bytes, tuple[int, int]]  # each identity's sign and origin
    rules: dict[str, Any]
    own_addresses: list[str]
    settings: dict[str, Any]


def paths(library: Path) -> list[Path]:
    """Newest first."""
    found = [path for path in backups_folder(library).glob(f"*{_ENDING}") if _NAME.match(path.name)]
    return sorted(found, key=lambda path: (_number_of(path), path), reverse=True)


def time_of(path: Path) -> datetime:
    return datetime.fromisoformat(path.name.split("-")[1])


def _number_of(path: Path) -> int:
    name = _NAME.match(path.name)
    return int(name[2] or 0) if name else 0


def read(path: Path) -> Saved:
    with plain_file_errors(f"read {path}"):
        packed = path.read_bytes()
    try:
        stored = json.loads(unpack(packed))
        if stored["format"] > FORMAT:
            raise HamlightError(f"{path} was written by a newer Hamlight. Please update.")
        labels: dict[bytes, tuple[int, int]] = {}
        for sign, origin, identities in stored["labels"]:
            labels |= dict.fromkeys(map(bytes.fromhex, identities.split()), (sign, origin))
        return Saved(**stored | {"labels": labels})
    except _UNREADABLE as error:
        raise HamlightError(f"{path} is not a backup of labels, or is damaged.") from error


def readable(library: Path) -> Iterator[tuple[Path, Saved]]:
    """Newest first."""
    for path in paths(library):
        with suppress(HamlightError):
            yield path, read(path)


def keep_current(db: Database, has_changed: bool, is_closing: bool) -> bool:
    """Make a backup if one is due, and say if it did. Failing must not fail the work before it."""
    if db.is_file and not db.is_read_only:
        with suppress(HamlightError, OSError):
            if (has_changed and (is_closing or _are_few(db))) or _is_old(db.path):
                _save(db)
                return True
    return False


def save_before_loss(library: Path, saved: Saved) -> None:
    """A backup that outlasts the thinning."""
    groups = defaultdict(list)
    for identity, claim in saved.labels.items():
        groups[claim].append(identity.hex().upper())
    labels = [(*claim, " ".join(identities)) for claim, identities in groups.items()]
    stored = saved._asdict() | {"labels": labels}
    _write(library, pack(json.dumps(stored).encode()), _BEFORE_LOSS + _ENDING)


def _save(db: Database) -> None:
    stored = _collect(db)
    packed = pack(json.dumps(stored).encode())
    last = next(iter(paths(db.path)), None)
    earlier = last.read_bytes() if last else b""
    if last and earlier == packed:
        last.touch()  # found current, so not due again for a while
    elif any(stored[part] for part in Saved._fields[1:]):
        _write(db.path, packed, _ENDING)
        if last and _BEFORE_LOSS not in last.name and _much_was_lost(earlier, stored):
            last.replace(last.with_name(last.name.replace(_ENDING, _BEFORE_LOSS + _ENDING)))
        _thin(paths(db.path))


def _write(library: Path, packed: bytes, ending: str) -> None:
    number = max(map(_number_of, paths(library)), default=0) + 1
    name = f"labels-{datetime.now(UTC):%Y%m%dT%H%M%SZ}-n{number}{ending}"
    with written_whole(made_backups_folder(library) / name) as unfinished:
        unfinished.write_bytes(packed)


def _are_few(db: Database) -> bool:
    return bool(db.value("SELECT count(*) FROM labels") <= _FEW_LABELS)


def _is_old(library: Path) -> bool:
    existing = paths(library)
    return not existing or abs(time.time() - existing[0].stat().st_mtime) > _SECONDS_BETWEEN


def _collect(db: Database) -> dict[str, Any]:
    with db.snapshot():
        chosen = {name: settings.get(db, name) for name in _USER_SETTINGS}
        return {
            "format": FORMAT,
            "labels": db.rows(
                "SELECT sign, origin, group_concat(hex(identity), ' ')"
                " FROM labels CROSS JOIN messages USING (id) WHERE origin GROUP BY 1, 2"
            ),
            "rules": rules.load(db),
            "own_addresses": sorted(rules.own_addresses(db)),
            "settings": {name: value for name, value in chosen.items() if value is not None},
        }


def _much_was_lost(earlier: bytes, later: dict[str, Any]) -> bool:
    """As after a reset, or when a new library has taken the place of a lost one."""
    try:
        before, total = _summary(json.loads(unpack(earlier)))
    except _UNREADABLE:
        return False
    after, total_now = _summary(later)
    lost = max(len(before - after), total - total_now)
    return lost >= _LARGE_LOSS or 2 * lost > total


def _summary(stored: dict[str, Any]) -> tuple[set[str], int]:
    """The user's own clicks and rules, and how many labels and rules there are in all."""
    chosen, total = set(stored["rules"]), len(stored["rules"])
    for sign, origin, identities in stored["labels"]:
        if sign:  # 0 stands for a label that was taken off
            total += identities.count(" ") + 1
            chosen.update(identities.split() if origin == _CLICK else ())
    return chosen, total


def _thin(newest_first: list[Path]) -> None:
    kept = [path for path in newest_first if _BEFORE_LOSS in path.name][:_LOSSES_KEPT]
    for period, count in _PERIODS_KEPT.items():
        newest_of: dict[str, Path] = {}
        for path in newest_first:
            newest_of.setdefault(f"{time_of(path):{period}}", path)
        kept += list(newest_of.values())[:count]
    for path in set(newest_first).difference(kept):
        path.unlink(missing_ok=True)
