"""Scores and explains messages, stored or not, by any of the four models."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import get_args

import numpy as np

from nbcore.features import words_of
from nbcore.features.analysed import AnalysedMessage
from nbcore.features.vectors import Vector
from nbcore.features.words import WordBag
from nbcore.models import combined, naive_bayes
from nbcore.parsing.batch import Work
from nbcore.parsing.queue import MOST_FOR_SCORING, parse_all
from nbcore.results import (
    Evidence,
    Explanation,
    Location,
    ModelName,
    Row,
    Score,
    Skipped,
    WordRow,
    fields_of,
)
from nbcore.scoring.doubts import unlearned
from nbcore.scoring.phrases import phrase
from nbcore.scoring.reasons import reason
from nbcore.scoring.score_cache import ScoreCache
from nbcore.scoring.verdicts import VerdictPolicy
from nbcore.sources import RawMessage
from nbcore.state.labels import LABELS, ORIGINS
from nbcore.state.library_state import LibraryState
from nbcore.store import locations, messages, senders, words
from nbcore.store.messages import MessageFlag

WORD_MODELS = ("multinomial", "bernoulli")
_STUB = MessageFlag.STUB.value
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

_Known = tuple[naive_bayes.Counts, naive_bayes.Vocabulary]


class Scorer:
    def __init__(self, state: LibraryState, scores: ScoreCache, policy: VerdictPolicy) -> None:
        self._state = state
        self._db = state.db
        self._scores = scores
        self._policy = policy

    def classify(
        self, mail: Iterable[RawMessage | Skipped], model: ModelName
    ) -> Iterator[Score | Skipped]:
        skipped: list[Skipped] = []

        def readable() -> Iterator[tuple[str, bytes]]:
            for item in mail:
                if isinstance(item, Skipped):
                    skipped.append(item)
                else:
                    yield item.source, item.raw

        work = Work.WORDS if model in WORD_MODELS else Work.NOTHING
        for sources, batch in parse_all(readable(), work, MOST_FOR_SCORING):
            with self._state.snapshot():
                log_odds = self._log_odds(model, batch.vectors, batch.words)
                score = self._policy.scoring()
                results = [
                    Skipped(source, batch.refusals[number])
                    if number in batch.refusals
                    else score(
                        source,
                        batch.records[number].subject,
                        batch.senders[number],
                        log_odds[number],
                    )
                    for number, source in enumerate(sources)
                ]
            yield from results
        yield from skipped

    def by_every_model(self, id: int) -> dict[ModelName, float]:
        analysed = self._state.analysed(id)
        known = self._look_up(analysed.words)
        return {
            model: self._log_odds(model, [analysed.vector], analysed.words, known)[0]
            for model in get_args(ModelName)
        }

    def locations(self, ids: Iterable[int]) -> dict[int, list[Location]]:
        found: dict[int, list[Location]] = {}
        for id, source, account, folder, role, arrived, present in locations.describe(
            self._db, ids
        ):
            location = Location(source, account, folder, role, _in_iso(arrived), bool(present))
            found.setdefault(id, []).append(location)
        return found

    def rows(self, ids: Iterable[int], read_text: Callable[[int], str]) -> list[Row]:
        """Those that the library still holds."""
        rows = []
        for vectors in self._state.vectors(list(filter(self._state.labels.holds, ids))):
            log_odds = dict(zip(vectors, self._scores.score(vectors), strict=True))
            rows += self._rows(log_odds, read_text)
        return rows

    def rows_at_rest(self, ids: Iterable[int], read_text: Callable[[int], str]) -> list[Row]:
        """The same, but quicker for mail that was scored since the last change. Not during one."""
        held = list(filter(self._state.labels.holds, ids))
        return self._rows(dict(zip(held, self._scores.current(held), strict=True)), read_text)

    def rows_without_labels(self, ids: Iterable[int], read_text: Callable[[int], str]) -> list[Row]:
        rows, state = [], self._state
        for vectors in state.vectors(list(filter(state.labels.holds, ids))):
            for id, vector in vectors.items():
                with unlearned(state, id, vector):
                    rows += self._rows({id: combined.log_odds(state.table, [vector])[0]}, read_text)
        return rows

    def explain(self, source: str, analysed: AnalysedMessage, model: ModelName) -> Explanation:
        message, bag = analysed.message, analysed.words
        counts, table = words.look_up(self._db, bag.spelled()), self._state.table
        if model in WORD_MODELS:
            known = counts, words.vocabulary(self._db)
            (log_odds,) = self._log_odds(model, [analysed.vector], bag, known)
            prior, weights = naive_bayes.weigh(model, bag, *known)
            attribution = analysed.by_word
        else:
            (log_odds,) = self._log_odds(model, [analysed.vector], bag)
            prior, weights = combined.weigh(table, analysed.vector, model == "logistic")
            attribution = analysed.by_feature
        spam, ham = counts[:, 2:].T.tolist()
        seen = dict(zip(bag.spelled(), zip(spam, ham, strict=True), strict=True))
        weighed = zip(attribution.clues, attribution.spread(weights), strict=True)
        evidence = [
            Evidence(
                field,
                text,
                weight,
                spans,
                seen.get(word, (0, 0)) if word else None,
                *phrase(field, text),
            )
            for (field, text, spans, word), weight in sorted(weighed, key=lambda w: -abs(w[1]))
            if weight or (word and any(seen.get(word, ())))
        ]
        score = self._policy.score(source, message.subject, analysed.sent_by, log_odds)
        return Explanation(
            **fields_of(score),
            reason=reason(score, evidence),
            model=model,
            text=message.text,
            prior=prior,
            evidence=evidence,
        )

    def word_table(self, prefix: str, limit: int) -> list[WordRow]:
        vocabulary = words.vocabulary(self._db)
        found = words.commonest(self._db, "".join(words_of(prefix)[:1]), limit)
        if not len(found.words):
            return []
        weights = naive_bayes.multinomial_weights(found.counts, vocabulary).tolist()
        rows = zip(found.words.tolist(), found.counts.tolist(), weights, strict=True)
        return [WordRow(word.decode(), row[2], row[3], weight) for word, row, weight in rows]

    def _rows(self, log_odds: dict[int, float], read_text: Callable[[int], str]) -> list[Row]:
        records, located = messages.records(self._db, log_odds), self.locations(log_odds)
        sent_by, labels = senders.records(self._db, log_odds), self._state.labels
        score, rows = self._policy.scoring(), []
        for id in log_odds:
            record, label, found = records[id], labels[id], located[id]
            row = Row(
                **fields_of(score(found[0].source, record.subject, sent_by[id], log_odds[id])),
                id=id,
                date=_in_iso(record.date),
                sender=record.sender,
                label=LABELS[label.sign],
                origin=ORIGINS[label.origin] if label.sign else None,
                folders=tuple(each for each in found if each.present),
                arrived=min((each.arrived for each in found if each.arrived), default=None),
                is_stub=bool(record.flags & _STUB),
                read_text=read_text,
            )
            rows.append(row)
        return rows

    def _log_odds(
        self, model: ModelName, vectors: list[Vector], bag: WordBag, known: _Known | None = None
    ) -> list[float]:
        if model not in WORD_MODELS:
            return combined.log_odds(self._state.table, vectors, model == "logistic")
        prior, weights = naive_bayes.weigh(model, bag, *known or self._look_up(bag))
        log_odds: list[float] = (prior + np.bincount(bag.message, weights, len(vectors))).tolist()
        return log_odds

    def _look_up(self, bag: WordBag) -> _Known:
        return words.look_up(self._db, bag.spelled()), words.vocabulary(self._db)


def _in_iso(seconds: int | None) -> str | None:
    return None if seconds is None else (_EPOCH + timedelta(seconds=seconds)).isoformat()
