"""Puts each piece of evidence in a group, and into a person's words.

Evidence that only an expert could tell apart gets one phrase, so that a view can add it together.
"""

import re
from functools import lru_cache

from nbcore.results import COMMON_WORDS, MARKS, OTHER_HEADERS, Group

_COMMON = re.compile(
    """[a-z]{1,2}|about|all|also|and|any|are|been|but|can|could|did|does|don|for|from|had|has|have
    |her|here|him|his|how|into|its|just|may|more|not|one|only|our|out|she|should|some|than|that|the
    |their|them|then|there|these|they|this|was|were|what|when|which|who|will|with|would|you|your
    |com|https?|www""",
    re.IGNORECASE | re.VERBOSE,
)
_TELLING_PARTS = {
    "address": re.compile(r"([^\s<\"]+@[^\s>,]+)"),
    "domain": re.compile(r"@([^\s>]+)"),
    "host": re.compile(r"^(?:from|by) ([\w-]+\.[\w.-]+)"),
    "signer": re.compile(r"\bd=([\w.-]+)"),
    "name": re.compile(r"<([^>]+)"),
    "first": re.compile(r"^([^\s;]+)"),
    "text": re.compile(r"(.+)"),
}
# For each field: its group, its phrase, and the phrase to use if its telling part is missing.
_FIELDS: dict[str, tuple[Group, str, str]] = {
    "from": ("sender", "From {address}", "The sender's name"),
    "reply-to": ("sender", "Replies go to {address}", "Where replies go"),
    "return-path": ("sender", "Bounces go to {domain}", "Where bounces go"),
    "dkim-signature": ("sender", "Signed by {signer}", "Its signature"),
    "list-id": ("sender", "List {name}", "Its mailing list"),
    "organization": ("sender", "Organisation: {text}", "Its organisation"),
    "sender name": ("sender", "The name shows another domain", ""),
    "sender": ("sender", "Sender is {text}", "Its sender"),
    "sender site": ("sender", "Domain: {text}", ""),
    "display name": ("sender", "Name: {text}", ""),
    "signature": ("sender", "Signature {text}", "Its signature"),
    "signatures": ("sender", "Signatures: {text}", "Its signatures"),
    "reply address": ("sender", "Reply address {text}", ""),
    "bounce address": ("sender", "Bounce address {text}", ""),
    "link": ("links", "Link to {text}", "A link"),
    "link text": ("links", "A link shows another domain", ""),
    "links": ("links", "Links: {text}", "Its links"),
    "number of links": ("links", "Number of links: {text}", ""),
    "image": ("links", "Picture from {text}", "A picture inside the message"),
    "unsubscribe link": ("links", "Unsubscribe link {text}", ""),
    "one-click unsubscribe": ("links", "One-click unsubscribe {text}", ""),
    "received": ("route", "Passed through {host}", "Other servers on its way"),
    "last hop": ("route", "Sending server {text}", ""),
    "to": ("route", "Addressed to {address}", "How it is addressed"),
    "cc": ("route", "Copied to {address}", "How it is addressed"),
    "delivered-to": ("route", "Delivered to {address}", "How it is addressed"),
    "recipient": ("route", "The To line {text}", "How it is addressed"),
    "message-id": ("route", "Written at {domain}", "Where it was written"),
    "message-id site": ("route", "Message ID {text}", ""),
    "in-reply-to": ("route", "Answers an earlier message", ""),
    "references": ("route", "Answers an earlier message", ""),
    "date": ("route", "When it was sent", ""),
    "attachment": ("format", "Attachment {first}", "An attachment"),
    "layout": ("format", "Pictures with almost no text", ""),
    "markup": ("format", "How its HTML is built", ""),
    "number of images": ("format", "Number of pictures: {text}", ""),
    "x-mailer": ("format", "Sent with {text}", "The program that sent it"),
    "user-agent": ("format", "Sent with {text}", "The program that sent it"),
    "x-priority": ("format", "Its priority", ""),
    "text": ("wording", "Text: {text}", "Its text"),
    "subject line": ("wording", "Subject in {text}", ""),
    **dict.fromkeys(
        ("message-id shape", "date shape", "header order"),
        ("format", "Habits of the sending program", ""),
    ),
    **dict.fromkeys(
        ("content-type", "content-transfer-encoding", "mime-version", "parts"),
        ("format", "How it is packed", ""),
    ),
}
_WHOLE = {
    ("last hop", "absent"): "Sending server has no name",
    ("sender site", "its own"): "Not a free mailbox",
    ("sender site", "a free mail provider"): "A free mailbox",
    ("sender site", "used as it is"): "Sent from a bare domain",
    ("sender site", "used with a subdomain"): "Sent from a subdomain",
    ("display name", "shares a word with its site"): "Name matches the address",
    ("display name", "shares no word with its site"): "Name is unlike the address",
    ("layout", "blank"): "No text at all",
}
_CHECKS = {"spf": "Server check (SPF)", "dkim": "Signature (DKIM)", "dmarc": "Sender check (DMARC)"}
_RESULTS = {"pass": "passed", "fail": "failed", "softfail": "doubtful", "none": "absent"}


@lru_cache(maxsize=8192)
def phrase(field: str, text: str) -> tuple[Group, str]:
    if field in ("body", "subject"):
        if _COMMON.fullmatch(text):
            return "wording", COMMON_WORDS
        is_mark = text.isascii() and text not in ("!", "$", "%") and text.lower() == text.upper()
        return "wording", MARKS if is_mark else f"“{text}”"
    if field == "authentication-results":
        method, _, result = text.partition(" ")
        return "sender", f"{_CHECKS.get(method, 'Another check')} {_RESULTS.get(result, 'unclear')}"
    if field not in _FIELDS:
        return "route", OTHER_HEADERS
    group, template, otherwise = _FIELDS[field]
    if (field, text) in _WHOLE:
        return group, _WHOLE[field, text]
    name = template.partition("{")[2].partition("}")[0]
    if not name:
        return group, template
    found = _TELLING_PARTS[name].search(text)
    return group, template.format_map({name: found[1]}) if found else otherwise or field
