import pytest
from hypothesis import given
from hypothesis import strategies as st

from aubebot.reading.page import parse_page
from aubebot.reading.rules import rsl

URL = "https://paper.test/news/1"
NO = '<prohibits type="usage">ai-input</prohibits>'


def in_page(*contents):
    xml = "".join(
        f'<content url="{url}"><license>{terms}</license></content>' for url, terms in contents
    )
    script = f'\n <?xml version="1.0"?><rsl xmlns="https://rslstandard.org/rsl">{xml}</rsl>'
    page = f'<html><head><script type="application/rsl+xml">{script}</script></head><p>Text</p>'
    return rsl.in_page(parse_page(page.encode(), "text/html"), URL)


@pytest.mark.parametrize(
    ("terms", "is_reserved"),
    [
        (NO, True),
        ('<prohibits type="usage">ai-train,ai-input</prohibits>', True),
        ('<permits type="usage">all</permits><prohibits type="usage">ai-all</prohibits>', True),
        ('<prohibits type="usage">all</prohibits>', True),
        ('<permits type="usage">search</permits>', True),
        ('<permits type="usage">ai-input</permits><payment type="subscription"/>', True),
        ('<prohibits type="usage">ai-train ai-index</prohibits>', False),
        ('<permits type="usage">search ai-input</permits><payment type="attribution"/>', False),
        ('<permits type="usage">search</permits></license><license>', False),
        ('<prohibits type="geo">all</prohibits>', False),
    ],
)
def test_terms(terms, is_reserved):
    assert bool(in_page(("", terms))) == is_reserved


def test_the_most_specific_content_decides():
    assert in_page(("/", ""), ("/news/*", NO))
    assert in_page((URL, NO))
    assert not in_page(("/", NO), ("/news/", ""))
    assert not in_page(("/photos/", NO))


def test_a_feed_names_its_reserved_entries_and_paths():
    def content(url):
        terms = '<r:license><r:prohibits type="usage">ai-input</r:prohibits></r:license>'
        return f'<r:content url="{url}">{terms}</r:content>'

    body = f"""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:r="https://rslstandard.org/rsl">
        {content("/paid/")}
        <entry><id>one</id><link href="/1?utm_source=x"/>{content("/elsewhere")}</entry>
        <entry><title>No link</title>{content("")}</entry>
        <entry><id>free</id><content>Text</content></entry></feed>"""
    terms = rsl.in_feed(body.encode(), URL)
    assert terms.entries.keys() == {"one", "https://paper.test/1", "No link"}
    assert [pattern for pattern, signal in terms.paths if signal] == ["/paid/"]


@given(
    st.lists(
        st.sampled_from([b"<item>", b"<content>", b"<license/>", b"<a:b>", b"&"])
        | st.binary(max_size=4)
    )
)
def test_any_bytes_can_be_read(pieces):
    assert rsl.in_feed(b"".join(pieces), URL).entries == {}
