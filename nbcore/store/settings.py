"""Single values: the user's settings, and the totals that other tables need."""

import json
from typing import Any

from nbcore.store.database import Database

SCHEMA = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL /* JSON */) WITHOUT ROWID;
"""


def get(db: Database, name: str, default: Any = None) -> Any:
    stored = db.value("SELECT value FROM settings WHERE name = ?", [name])
    return default if stored is None else json.loads(stored)


def put(db: Database, name: str, value: Any) -> None:
    db.execute("REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])
