import random
import re
from pathlib import Path

import pytest

from app import resources

SAMPLE = resources.path("sample")
RESERVED = re.compile(r"(^|\.)(example|test|example\.(com|net|org))$")


def truth(row):
    return Path(row.source).name.partition("-")[0]


def test_every_address_and_link_is_in_a_reserved_domain():
    text = "".join(path.read_text(encoding="utf-8") for path in SAMPLE.iterdir())
    domains = set(re.findall(r"(?:@|://)([\w-]+(?:\.[\w-]+)+)", text))
    assert len(domains) > 30
    assert [domain for domain in domains if not RESERVED.search(domain)] == []


@pytest.mark.parametrize("seed", range(3))
def test_a_dozen_clicks_teach_the_rest(library, seed):
    assert library.import_mail([SAMPLE], label="none").added == 60
    rows = sorted(library.messages(), key=lambda row: row.source)
    for label in ("spam", "ham"):
        for row in random.Random(seed).sample([row for row in rows if truth(row) == label], 6):
            library.mark([row.id], label)
    rest = library.messages(only="unlabelled")
    right = [row for row in rest if (row.log_odds > 0) == (truth(row) == "spam")]
    assert len(rest) == 48
    assert len(right) >= 43
