import sys

from tests.thunderbird.journey import travel


def test_from_installing_to_uninstalling(tmp_path):
    travel([sys.executable, "-m", "app.launcher"], tmp_path)
