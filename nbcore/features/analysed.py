"""One message under study, with each thing that is worked out from it kept for the next click."""

from dataclasses import dataclass
from functools import cached_property

from nbcore.features import attribution
from nbcore.features.attribution import Attribution
from nbcore.features.provenance import Provenance
from nbcore.features.sender import SenderRecord, sender_record
from nbcore.features.vectors import Vector
from nbcore.features.words import WordBag
from nbcore.mail import Message


@dataclass
class AnalysedMessage:
    message: Message
    vector: Vector

    @cached_property
    def words(self) -> WordBag:
        return WordBag.of([self.message])

    @cached_property
    def sent_by(self) -> SenderRecord:
        return sender_record(Provenance(self.message))

    @cached_property
    def by_feature(self) -> Attribution:
        return attribution.of_features(self.message, self.vector)

    @cached_property
    def by_word(self) -> Attribution:
        return attribution.of_words(self.message, self.words)
