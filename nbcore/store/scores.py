"""Each message's last score, so that views and their counts need not read any mail."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from nbcore.store.database import Database

SCHEMA = """
-- In blocks of consecutive ids, so that rescoring and loading touch few rows.
CREATE TABLE scores (block INTEGER PRIMARY KEY, scores BLOB NOT NULL /* an array of SCORE */);
"""

BLOCK_MESSAGES = 1024
# The revision is the model's when it gave the score. An empty model's is 0, and so are its scores.
SCORE = np.dtype([("log_odds", "<f4"), ("revision", "<u4")])


def load(db: Database, into: NDArray[np.void]) -> None:
    """Keep whichever is the newer: the stored score, or the one in memory."""
    blocks = into.reshape(-1, BLOCK_MESSAGES)
    for block, data in db.rows("SELECT * FROM scores WHERE block < ?", [len(blocks)]):
        stored = np.frombuffer(data, SCORE)
        newer = stored["revision"] > blocks[block]["revision"]
        blocks[block][newer] = stored[newer]


def save(db: Database, scores: NDArray[np.void], blocks: Iterable[int]) -> None:
    data = scores.reshape(-1, BLOCK_MESSAGES)
    db.executemany("REPLACE INTO scores VALUES (?, ?)", [(n, data[n].tobytes()) for n in blocks])
