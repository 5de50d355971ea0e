from tests.thunderbird.journey import travel


def test_it_is_the_host_of_its_own_addon(unpacked, tmp_path):
    """Thunderbird starts it, so it runs on this system even under scripts/prove."""
    travel([unpacked], tmp_path)
