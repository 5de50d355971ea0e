"""Scores and explains messages, stored or not, by any of the four models."""

import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import get_args

import numpy as np

from nbcore.features.attribution import share_features, share_words
from nbcore.features.vectors import Vector
from nbcore.features.words import WordBag
from nbcore.learning.memory import Memory
from nbcore.learning.standings import LABELS, ORIGINS
from nbcore.mail import Message
from nbcore.models import combined, wordwise
from nbcore.reading.digest import Work, heading_of
from nbcore.reading.workers import digest_all
from nbcore.results import Evidence, Explanation, ModelName, Row, Score, Skipped
from nbcore.scoring.judge import Judge
from nbcore.scoring.scoreboard import Scoreboard
from nbcore.sources import Found
from nbcore.store import messages, predictions, words

WORD_MODELS = ("multinomial", "bernoulli")
# A screenful of rows is read through the caches; longer lists would only empty them.
_SCREENFUL = 200
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Scorer:
    def __init__(self, memory: Memory, board: Scoreboard, judge: Judge) -> None:
        self._memory = memory
        self._db = memory.db
        self._board = board
        self._judge = judge

    def classify(
        self, mail: Iterable[Found | Skipped], model: ModelName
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
            log_odds = self._log_odds(model, digest.vectors, digest.words)
            for number, source in enumerate(sources):
                if number in digest.refusals:
                    yield Skipped(source, digest.refusals[number])
                else:
                    yield self._judge.score(
                        source, digest.headings[number], log_odds[number], limits
                    )
        yield from skipped

    def by_every_model(self, id: int) -> dict[ModelName, float]:
        mail = self._memory.mail
        vectors, bag = [mail.vector(id)], mail.words(id)
        return {model: self._log_odds(model, vectors, bag)[0] for model in get_args(ModelName)}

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

    def explain(
        self, source: str, message: Message, vector: Vector, model: ModelName
    ) -> Explanation:
        if model in WORD_MODELS:
            ((prior, of_words),) = self._weigh_words(model, WordBag.of([message]), 1)
            log_odds = prior + math.fsum(of_words.values())
            shares = share_words(message, of_words)
        else:
            table = self._memory.table
            (log_odds,) = combined.log_odds(table, [vector], model == "logistic")
            prior, weights = combined.weigh(table, vector, model == "logistic")
            shares = share_features(message, vector, weights)
        known = words.look_up(self._db, {share.word for share in shares if share.word})
        seen = {word: counts[2:] for word, counts in known.items()}
        evidence = [
            Evidence(field, text, weight, spans, seen.get(word, (0, 0)) if word else None)
            for field, text, weight, spans, word in shares
        ]
        evidence.sort(key=lambda each: -abs(each.weight))
        score = self._judge.score(source, heading_of(message), log_odds, self._judge.limits())
        fields = score.verdict, score.p_spam, log_odds, score.rule
        return Explanation(source, message.subject, *fields, model, message.text, prior, evidence)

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

    def _log_odds(self, model: ModelName, vectors: list[Vector], bag: WordBag) -> list[float]:
        if model in WORD_MODELS:
            weighed = self._weigh_words(model, bag, len(vectors))
            return [prior + math.fsum(weights.values()) for prior, weights in weighed]
        return combined.log_odds(self._memory.table, vectors, model == "logistic")

    def _weigh_words(
        self, model: ModelName, bag: WordBag, messages: int
    ) -> list[tuple[float, dict[str, float]]]:
        with self._db.snapshot():
            vocabulary = words.vocabulary(self._db)
            known = words.look_up(self._db, np.strings.decode(bag.words).tolist())
        return [
            wordwise.weigh(model, bag.counted_in(n), known, vocabulary) for n in range(messages)
        ]
