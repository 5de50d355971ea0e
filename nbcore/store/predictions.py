"""The scores that messages had just before the user labelled them."""

from collections.abc import Mapping

from nbcore.results import ModelName, Prediction, Verdict
from nbcore.store.database import Database

SCHEMA = """
CREATE TABLE predictions (
    number INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE REFERENCES messages ON DELETE CASCADE,
    verdict TEXT NOT NULL,
    combined REAL NOT NULL,  -- log-odds
    multinomial REAL NOT NULL,
    bernoulli REAL NOT NULL,
    logistic REAL NOT NULL
);
"""

_MODELS: tuple[ModelName, ...] = ("combined", "multinomial", "bernoulli", "logistic")


def add(db: Database, id: int, verdict: Verdict, log_odds: Mapping[ModelName, float]) -> None:
    row = [id, verdict, *(log_odds[model] for model in _MODELS)]
    db.execute("REPLACE INTO predictions VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)


def latest(db: Database, count: int) -> list[int]:
    """The messages that the user labelled last."""
    rows = db.rows("SELECT id FROM predictions ORDER BY number DESC LIMIT ?", [count])
    return [id for (id,) in rows]


def with_labels(db: Database) -> list[Prediction]:
    """Oldest first, each with its label of today, so that a corrected slip counts as no error."""
    rows = db.rows(
        f"SELECT sign, verdict, {', '.join(_MODELS)} FROM predictions JOIN labels USING (id)"
        " WHERE sign ORDER BY number"
    )
    return [
        Prediction("spam" if sign > 0 else "ham", dict(zip(_MODELS, scores, strict=True)), verdict)
        for sign, verdict, *scores in rows
    ]
