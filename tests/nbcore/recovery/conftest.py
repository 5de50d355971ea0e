import shutil

import pytest

from tests.nbcore.recovery import harm


@pytest.fixture(scope="session")
def pattern(tmp_path_factory):
    return harm.make(tmp_path_factory.mktemp("pattern") / "library.db")


@pytest.fixture
def path(pattern, tmp_path):
    """A closed library, at the path that the `hamlight` fixture uses."""
    return shutil.copytree(pattern.parent, tmp_path, dirs_exist_ok=True) / pattern.name
