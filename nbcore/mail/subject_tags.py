"""Takes other filters' tags, such as ***SPAM*** and [Spam?], out of a subject."""

import re

# A tag may hold only these words and a score, so that a sender can hide nothing in one.
_VERDICT = "(?:anti-?)?spam(?:verdacht)?|junk|bulk|phish(?:ing)?|uce|спам|pourriel|ind[ée]sirable"
_OTHER_WORD = (
    "possibl[ey]|probabl[ey]|suspect(?:ed)?|suspicious|potential|likely|maybe|definitely|certain"
    "|detected|marked|tagged|as|is|high|medium|med|low|score|level|warning|alert|e-?mail|mail"
    "|message|filter|gmx|norton|mcafee|avast|avg|eset|k9"
)
_SCORE = r"\d{1,4}(?:[.,]\d{1,3})?%?(?!\d)"
_BESIDE = rf"(?:(?:{_OTHER_WORD})(?![a-z])|{_SCORE}|\([-\d./* ]{{1,20}}\)|[ :/?_]|[-=](?![-=]))"
# Atomic groups, for the reason given in encoded_words.py.
_WORDS = rf"(?>{_BESIDE}{{0,12}})(?:{_VERDICT})(?>{_BESIDE}{{0,12}})"
_STARRED = rf"[*!+ ]{{0,10}}+{_WORDS}[*!+ ]{{0,60}}+"
_TAG = re.compile(
    rf"(?:(?<!\w)[\[{{(<]{{1,3}}+{_STARRED}[\]}})>]{{1,3}}+"
    rf"|(?<!\S)(?:\*++|[-=#+!]{{2,}}+){_WORDS}(?:\*++|[-=#+!]{{2,}}+)"
    rf"|^(?:(?:{_OTHER_WORD}) )?(?-i:SPAM)(?:-(?:{_OTHER_WORD}))?(?=:)):? ?",
    re.IGNORECASE,
)
_ANY_VERDICT = re.compile(_VERDICT)


def without_tags(subject: str) -> str:
    return _TAG.sub("", subject).strip() if _ANY_VERDICT.search(subject.lower()) else subject
