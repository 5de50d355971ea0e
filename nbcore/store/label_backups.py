"""Small automatic copies of what cannot be imported again: labels, rules and settings.

A label is kept under its message's identity, which is a hash, so they hold no text of any mail.
"""

import json
import time
from collections import defaultdict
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

_FORMAT = 1
_USER_SETTINGS = ["caution"]
_NAME = "labels-%Y%m%dT%H%M%SZ-%f"
_ENDING = ".json.zst"
_BEFORE_LOSS = ".before-loss"

# So few are saved after every change. More would be felt, so they wait their turn.
_FEW_LABELS = 2000
_SECONDS_BETWEEN = 600
# The newest backup of each hour, day and month is kept, for so many of each.
_PERIODS_KEPT = {"%Y%m%d%H": 3, "%Y%m%d": 7, "%Y%m": 4}
_LOSSES_KEPT = 6
_LARGE_LOSS = 10
_CLICK = 3  # the origin, as the labels table has it
_UNREADABLE = (LibraryError, ValueError, LookupError, TypeError)


class Saved(NamedTuple):
    labels: dict[str, tuple[int, int]]  # each identity, in hexadecimal, with its sign and origin
    rules: dict[str, Any]
    own_addresses: list[str]
    settings: dict[str, Any]


def paths(library: Path) -> list[Path]:
    """Newest first."""
    pattern = f"labels-{'[0-9]' * 8}T{'[0-9]' * 6}Z-*{_ENDING}"
    return sorted(backups_folder(library).glob(pattern), reverse=True)


def time_of(path: Path) -> datetime:
    return datetime.fromisoformat(path.name.split("-")[1])


def read(path: Path) -> Saved:
    with plain_file_errors(f"read {path}"):
        packed = path.read_bytes()
    try:
        stored = json.loads(unpack(packed))
        if stored["format"] > _FORMAT:
            raise HamlightError(f"{path} was written by a newer Hamlight. Please update.")
        labels: dict[str, tuple[int, int]] = {}
        for sign, origin, identities in stored["labels"]:
            labels |= dict.fromkeys(identities.split(), (sign, origin))
        return Saved(labels, stored["rules"], stored["own_addresses"], stored["settings"])
    except _UNREADABLE as error:
        raise HamlightError(f"{path} is not a backup of labels, or is damaged.") from error


def keep_current(db: Database) -> None:
    """Make a backup if one is due. Failing to must not fail the work that came before it."""
    if db.connection.filename and not db.value("PRAGMA query_only"):
        with suppress(HamlightError, OSError):
            if _is_due(db):
                _save(db)


def save_before_loss(library: Path, saved: Saved) -> None:
    """A backup that outlasts the thinning."""
    groups = defaultdict(list)
    for identity, claim in saved.labels.items():
        groups[claim].append(identity)
    labels = [(*claim, " ".join(identities)) for claim, identities in groups.items()]
    stored = saved._asdict() | {"format": _FORMAT, "labels": labels}
    _write(library, pack(json.dumps(stored).encode()), _BEFORE_LOSS + _ENDING)


def ids_by_identity(db: Database) -> dict[str, int]:
    return dict(db.rows("SELECT hex(identity), id FROM messages WHERE NOT withdrawn"))


def _save(db: Database) -> None:
    stored = _collect(db)
    packed = pack(json.dumps(stored).encode())
    last = next(iter(paths(db.path)), None)
    earlier = last.read_bytes() if last else b""
    if last and earlier == packed:
        last.touch()  # found current, so not due again for a while
    elif any(stored[part] for part in Saved._fields):
        _write(db.path, packed, _ENDING)
        if last and _BEFORE_LOSS not in last.name and _much_was_lost(earlier, stored):
            last.replace(last.with_name(last.name.replace(_ENDING, _BEFORE_LOSS + _ENDING)))
        _thin(paths(db.path))


def _write(library: Path, packed: bytes, ending: str) -> Path:
    path = made_backups_folder(library) / f"{datetime.now(UTC):{_NAME}}{ending}"
    with written_whole(path) as unfinished:
        unfinished.write_bytes(packed)
    return path


def _is_due(db: Database) -> bool:
    existing = paths(db.path)
    if not existing or abs(time.time() - existing[0].stat().st_mtime) > _SECONDS_BETWEEN:
        return True
    has_written = db.connection.total_changes() > 0
    return has_written and db.value("SELECT count(*) FROM labels") <= _FEW_LABELS


def _collect(db: Database) -> dict[str, Any]:
    with db.snapshot():
        chosen = {name: settings.get(db, name) for name in _USER_SETTINGS}
        return {
            "format": _FORMAT,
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
    for _, origin, identities in stored["labels"]:
        total += identities.count(" ") + 1
        chosen.update(identities.split() if origin == _CLICK else ())
    return chosen, total


def _thin(newest_first: list[Path]) -> None:
    kept = [path for path in newest_first if _BEFORE_LOSS in path.name][:_LOSSES_KEPT]
    for period, count in _PERIODS_KEPT.items():
        newest_of = {f"{time_of(path):{period}}": path for path in reversed(newest_first)}
        kept += list(newest_of.values())[-count:]
    for path in set(newest_first).difference(kept):
        path.unlink(missing_ok=True)
