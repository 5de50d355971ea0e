import pytest

from nbcore.mail.format1 import format1_identities
from tests.nbcore.mail.golden import HASHES, MESSAGES
from tests.nbcore.mail.letters import copies, letter


@pytest.mark.parametrize("name", MESSAGES)
def test_the_released_hash_is_found_for_ever(name):
    assert bytes.fromhex(HASHES[name][1]) in format1_identities(MESSAGES[name])


def test_copies_share_their_one_hash():
    for seed in range(50):
        raw, _, _ = letter(seed)
        (expected,) = format1_identities(raw)
        assert all(format1_identities(copy) == {expected} for copy in copies(raw)), seed


def test_guesses_do_not_multiply_for_a_long_message():
    word = bytes(range(0xE0, 0xF0))
    raw = b"From: %b\nSubject: %b\n\n%b" % (word, word, word * 5_000)
    assert 1 < len(format1_identities(raw)) < 30
