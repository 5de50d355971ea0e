"""Scores and explains messages, stored or not, by any of the four models."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import get_args

import numpy as np

from nbcore.features import words_of
from nbcore.features.analysed import AnalysedMessage
from nbcore.features.vectors import Vector
from nbcore.features.words import WordBag
from nbcore.learning.memory import Memory
from nbcore.learning.standings import LABELS, ORIGINS
from nbcore.models import combined, naive_bayes
from nbcore.parsing.digest import Work, heading_of
from nbcore.parsing.workers import digest_all
from nbcore.results import Evidence, Explanation, ModelName, Row, Score, Skipped, WordRow
from nbcore.scoring.judge import Judge
from nbcore.scoring.scoreboard import Scoreboard
from nbcore.sources import RawMessage
from nbcore.store import messages, predictions, words

WORD_MODELS = ("multinomial", "bernoulli")
# A screenful of rows is read through the caches; longer lists would only empty them.
_SCREENFUL = 200
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

_Found = tuple[naive_bayes.Counts, naive_bayes.Vocabulary]


class Scorer:
    def __init__(self, memory: Memory, board: Scoreboard, judge: Judge) -> None:
        self._memory = memory
        self._db = memory.db
        self._board = board
        self._judge = judge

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

        limits = self._judge.limits()
        work = Work.WORDS if model in WORD_MODELS else Work.NOTHING
        for sources, digest in digest_all(readable(), work):
            log_odds = self._log_odds(
                model, digest.vectors, digest.words, self._look_up(digest.words)
            )
            for number, source in enumerate(sources):
                if number in digest.refusals:
                    yield Skipped(source, digest.refusals[number])
                else:
                    yield self._judge.score(
                        source, digest.headings[number], log_odds[number], limits
                    )
        yield from skipped

    def by_every_model(self, id: int) -> dict[ModelName, float]:
        specimen = self._memory.mail.specimen(id)
        found = self._look_up(specimen.words)
        return {
            model: self._log_odds(model, [specimen.vector], specimen.words, found)[0]
            for model in get_args(ModelName)
        }

    def record_predictions(self, ids: Sequence[int]) -> None:
        """Keep the scores of messages that are about to get their first label."""
        for row in self.rows(ids):
            if not row.label:
                predictions.add(self._db, row.id, row.verdict, self.by_every_model(row.id))

    def rows(self, ids: Sequence[int]) -> Iterator[Row]:
        mail = self._memory.mail
        if len(ids) <= _SCREENFUL:
            texts = [mail.message(id).text for id in ids]
            yield from self._rows(ids, mail.vectors_at_hand(ids), texts)
        else:
            for found, digest in mail.digests(ids, Work.TEXT):
                yield from self._rows(found, digest.vectors, digest.texts)

    def explain(self, source: str, specimen: AnalysedMessage, model: ModelName) -> Explanation:
        message, bag = specimen.message, specimen.words
        found = counts, _ = self._look_up(bag)
        (log_odds,) = self._log_odds(model, [specimen.vector], bag, found)
        if model in WORD_MODELS:
            prior, weights = naive_bayes.weigh(model, bag, *found)
            attribution = specimen.by_word
        else:
            prior, weights = combined.weigh(
                self._memory.table, specimen.vector, model == "logistic"
            )
            attribution = specimen.by_feature
        spam, ham = counts[:, 2:].T.tolist()
        seen = dict(zip(bag.spelled(), zip(spam, ham, strict=True), strict=True))
        weighed = zip(attribution.clues, attribution.spread(weights), strict=True)
        evidence = [
            Evidence(field, text, weight, spans, seen.get(word, (0, 0)) if word else None)
            for (field, text, spans, word), weight in sorted(weighed, key=lambda w: -abs(w[1]))
            if weight or (word and any(seen.get(word, ())))
        ]
        score = self._judge.score(source, heading_of(message), log_odds, self._judge.limits())
        fields = score.verdict, score.p_spam, log_odds, score.rule
        return Explanation(source, message.subject, *fields, model, message.text, prior, evidence)

    def word_table(self, prefix: str, limit: int) -> list[WordRow]:
        with self._db.snapshot():
            vocabulary = words.vocabulary(self._db)
            found = words.commonest(self._db, "".join(words_of(prefix)[:1]), limit)
        if not len(found.words):
            return []
        weights = naive_bayes.multinomial_weights(found.counts, vocabulary).tolist()
        rows = zip(found.words.tolist(), found.counts.tolist(), weights, strict=True)
        return [WordRow(word.decode(), row[2], row[3], weight) for word, row, weight in rows]

    def _rows(self, ids: Sequence[int], vectors: list[Vector], texts: list[str]) -> Iterator[Row]:
        with self._db.snapshot():
            headings, places = messages.headings(self._db, ids), messages.places(self._db, ids)
        standings, limits = self._memory.standings, self._judge.limits()
        scores = self._board.score(dict(zip(ids, vectors, strict=True)))
        for id, log_odds, text in zip(ids, scores, texts, strict=True):
            if id not in headings:
                continue  # removed meanwhile
            heading, standing = headings[id], standings[id]
            score = self._judge.score(places[id][0], heading, log_odds, limits)
            date = None if heading.date is None else _EPOCH + timedelta(seconds=heading.date)
            yield Row(
                *(score.source, score.subject, score.verdict, score.p_spam, log_odds, score.rule),
                id=id,
                date=date.isoformat() if date else None,
                sender=heading.sender,
                label=LABELS[standing.sign],
                origin=ORIGINS[standing.origin] if standing.sign else None,
                text=text,
            )

    def _log_odds(
        self, model: ModelName, vectors: list[Vector], bag: WordBag, found: _Found
    ) -> list[float]:
        if model not in WORD_MODELS:
            return combined.log_odds(self._memory.table, vectors, model == "logistic")
        prior, weights = naive_bayes.weigh(model, bag, *found)
        log_odds: list[float] = (prior + np.bincount(bag.message, weights, len(vectors))).tolist()
        return log_odds

    def _look_up(self, bag: WordBag) -> _Found:
        with self._db.snapshot():
            return words.look_up(self._db, bag.spelled()), words.vocabulary(self._db)
