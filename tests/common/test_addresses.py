import contextlib

import h11
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aubebot.common import addresses
from aubebot.common.addresses import normal, origin_of, typed


@pytest.mark.parametrize(
    ("given_as", "meant"),
    [
        ("News.Test/Feed", "https://news.test/Feed"),
        ("localhost:8000/rss", "http://localhost:8000/rss"),
        ("HTTP://news.test.:80", "http://news.test/"),
        ("feed://news.test/a#top", "https://news.test/a"),
        ("https://straße.test/é?q=é", "https://xn--strae-oqa.test/%C3%A9?q=%C3%A9"),
        ("http://[::1]:81/a%2Fb", "http://[::1]:81/a%2Fb"),
    ],
)
def test_what_a_person_meant(given_as, meant):
    assert typed(given_as) == meant


@given(st.text(max_size=12), st.text(max_size=30))
def test_a_normal_address_is_stable_and_can_be_sent(host, rest):
    url = None
    with contextlib.suppress(ValueError):
        url = normal(f"http://a{host}/{rest}")
    if url:
        assert normal(url) == url
        h11.Request(method="GET", target=url.removeprefix(origin_of(url)), headers=[("Host", "a")])


@settings(max_examples=300, derandomize=True)
@given(st.from_regex(addresses._ALREADY_NORMAL, fullmatch=True))
def test_what_is_taken_for_normal_is_so(address):
    assert normal(f" {address}") == address  # the space sends it the long way
