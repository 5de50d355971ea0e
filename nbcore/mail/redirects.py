"""Where a link goes after a mail service has wrapped it in an address of its own."""

import base64
import re
from urllib.parse import unquote

# Only the services' real hosts: anyone could copy the form, and name a target that is not used.
_GOOGLE = r"com|at|be|ca|ch|de|es|fr|it|nl|pl|ru|se|co\.(?:in|jp|uk)|com\.(?:au|br|mx)"
WRAPPER = re.compile(
    r"https?://(?:(?P<microsoft>[\w-]++\.safelinks\.protection\.(?:outlook\.com|office365\.us))"
    rf"|(?P<google>(?:www\.)?google\.(?:{_GOOGLE}))"
    r"|urldefense\.(?:proofpoint\.com|com|us))/(?P<rest>.*)",
    re.IGNORECASE | re.ASCII,
)
_WEB_ADDRESS = re.compile("https?://[^/]", re.IGNORECASE | re.ASCII)
_PROOFPOINT_2 = str.maketrans("-_", "%/")
_PROOFPOINT_3 = re.compile(r"v3/__(https?:)//?(.+)__;([\w-]*+)", re.ASCII)
_TAKEN_OUT = re.compile(rb"\*(?:\*([\w-]))?")
_BASE64_DIGITS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
_MOST_WRAPPERS = 5


def real_target(url: str) -> str:
    for _ in range(_MOST_WRAPPERS):
        wrapper = WRAPPER.match(url)
        target = _target(wrapper) if wrapper else ""
        if not (_WEB_ADDRESS.match(target) and target.isprintable()):
            break
        url = target
    return url


def _target(wrapper: re.Match[str]) -> str:
    rest = wrapper["rest"]
    path, _, query = rest.partition("#")[0].partition("?")
    if wrapper["microsoft"]:
        return unquote(_only(query, "url"))
    if wrapper["google"]:
        return unquote(_only(query, "q", "url")) if path == "url" else ""
    if path == "v1/url":
        return unquote(_only(query, "u"))
    if path == "v2/url":
        return unquote(_only(query, "u").translate(_PROOFPOINT_2))
    found = _PROOFPOINT_3.match(rest)
    return f"{found[1]}//{_restored(found[2], found[3])}" if found else ""


def _only(query: str, *names: str) -> str:
    """The parameter's value. Of two, a sender could count on the service following the other."""
    pairs = (pair.partition("=") for pair in query.split("&"))
    values = {value for name, _, value in pairs if value and unquote(name).lower() in names}
    return values.pop() if len(values) == 1 else ""


def _restored(url: str, encoded: str) -> str:
    """Proofpoint moves some bytes to the end. "*" stands for one, "**A" for two, and so on."""
    taken = base64.urlsafe_b64decode(encoded + "A" * (len(encoded) % 4 == 1) + "==")
    position = 0

    def put_back(mark: re.Match[bytes]) -> bytes:
        nonlocal position
        start = position
        position += _BASE64_DIGITS.index(mark[1]) + 2 if mark[1] else 1
        return taken[start:position] or mark[0]

    return _TAKEN_OUT.sub(put_back, url.encode()).decode(errors="replace")
