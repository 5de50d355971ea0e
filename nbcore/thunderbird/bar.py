"""What the bar above a message shows, and what its buttons do."""

from collections import defaultdict
from contextlib import suppress

from nbcore.results import WARNINGS, Explanation
from nbcore.thunderbird.link import CommandError
from nbcore.thunderbird.listing import fetch
from nbcore.thunderbird.mailboxes import Mailboxes
from nbcore.thunderbird.marking import set_marks
from nbcore.thunderbird.protocol import SPAM_TAG, Explain, Mark

_MOST_WORDS = 60
_LONGEST_WORD = 80
_LEAST_SHARE = 0.1  # of the greatest weight


def answer(mailboxes: Mailboxes, request: Explain | Mark) -> dict[str, object]:
    library, header = mailboxes.library, request.message
    id = mailboxes.known(header)
    if isinstance(request, Mark):
        id, is_spam = mailboxes.label(header, request.label), request.label == "spam"
        with suppress(CommandError):  # the label stands, even on a file that was only opened
            set_marks(mailboxes.link, header, SPAM_TAG if is_spam else None, junk=is_spam)
    explanation = library.explain(id or fetch(mailboxes.link, header).raw)
    return {
        "verdict": explanation.verdict,
        "label": library.labels([id])[0] if id else None,
        "p_spam": explanation.p_spam,
        "reason": explanation.reason,
        "warnings": [WARNINGS[code] for code in explanation.warnings],
        "words": _words(explanation),
    }


def _words(explanation: Explanation) -> list[tuple[str, float]]:
    """The body's weightiest, as they are written there: Thunderbird lays the text out anew."""
    weights: defaultdict[str, float] = defaultdict(float)
    for evidence in explanation.evidence:
        if evidence.field == "body":
            for word in {explanation.text[start:end].lower() for start, end in evidence.spans}:
                if word.strip() and len(word) <= _LONGEST_WORD:
                    weights[word] += evidence.weight
    words = sorted(weights.items(), key=lambda each: -abs(each[1]))[:_MOST_WORDS]
    return [each for each in words if abs(each[1]) >= _LEAST_SHARE * abs(words[0][1])]
