import pytest

from aubebot.common.url_keys import page_key
from aubebot.reading.links import clean_link

BASE = "https://gazette.test/news/feed.xml"


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("/a?utm_source=x&id=2&UTM_Medium=y#part", "https://gazette.test/a?id=2#part"),
        ("a?at_medium=RSS&at_campaign=k&fbclid=1", "https://gazette.test/news/a"),
        ("//other.test/a#xtor=RSS-1", "https://other.test/a"),
        ("/a#part?utm_source=x", "https://gazette.test/a#part"),
        ("/a?&utm_source=x&", "https://gazette.test/a"),
        ("\n /a?x=1&amp;utm_term=2&#038;y=3\n", "https://gazette.test/a?x=1&y=3"),
        ("www.other.test/a", "https://www.other.test/a"),
        (
            "https://www.google.com/url?rct=j&url=https://other.test/a%3Fb%3D1&ct=ga",
            "https://other.test/a?b=1",
        ),
    ],
)
def test_links_are_absolute_and_untracked(link, expected):
    assert clean_link(link, BASE) == expected


@pytest.mark.parametrize(
    "link",
    [
        "https://Gazette.test:443/a/../É%2f?z=1&a=%7e+b&&flag&empty=&ref=home&at_id=4#!/x?y",
        "https://gazette.test/utm_source=1?next=/b%3Futm_source%3Dx&my_utm_source=1",
        "https://gazette.test/a?",
    ],
)
def test_nothing_else_changes(link):
    assert clean_link(link, BASE) == link


@pytest.mark.parametrize(
    "link", ["", "\0", "javascript:go()", "file:///a", "http://", "http://[", "/" + "a" * 3000]
)
def test_what_is_no_web_address(link):
    assert clean_link(link, BASE) is None


def test_spellings_of_one_page_share_a_key():
    assert page_key("HTTPS://Gazette.test:443/é?xtor=1#top") == "https://gazette.test/%C3%A9"
