import pytest

from tests.dovecot import dovecot, mail, memory_keyring  # noqa: F401
from tests.nbcore.imap.syncing import Synced


@pytest.fixture
def account(trained, mail):  # noqa: F811
    """An empty account in a trained library, after its first sync."""
    synced = Synced(trained, mail)
    synced.sync()
    return synced
