import pytest

from aubebot.line.guard import Guard

NOT_PUBLIC = """10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 0.0.0.0 224.0.0.1
    127.0.0.1 192.0.0.192
    :: ::1 fe80::1 fc00::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"""


@pytest.mark.parametrize("ip", NOT_PUBLIC.split())
def test_a_name_that_resolves_to_a_private_address_is_refused_even_when_typed(ip):
    assert not Guard([]).allows(ip, "http://news.test/", "http://news.test")


@pytest.mark.parametrize("ip", ["93.184.215.14", "2606:2800:21f::1", "64:ff9b::5db8:d70e"])
def test_a_public_address_is_allowed(ip):
    assert Guard([]).allows(ip, "http://news.test/", None)
