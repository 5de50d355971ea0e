import pytest

from tests.nbcore.safety import harm


@pytest.fixture
def path(tmp_path):
    """A closed library, at the path that the `hamlight` fixture uses."""
    return harm.make(tmp_path / "library.db")
