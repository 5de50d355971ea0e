import pytest

from nbcore.features.sites import site


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("Mail.Bank.example.", "bank.example"),
        ("online.bank.co.uk", "bank.co.uk"),
        ("www.ana.github.io", "ana.github.io"),
        ("login.thief.pages.dev", "thief.pages.dev"),
        ("www.go.de", "go.de"),
        ("www.bücher.example", "xn--bcher-kva.example"),
        ("www.shop.公司.cn", "shop.xn--55qx5d.cn"),
        ("192.0.2.7", "192.0.2.7"),
        ("[192.0.2.7]", "[192.0.2.7]"),
        ("co.uk", "co.uk"),
        ("localhost", "localhost"),
        ("", ""),
    ],
)
def test_a_site_is_what_its_owner_registered(host, expected):
    assert site(host) == expected
