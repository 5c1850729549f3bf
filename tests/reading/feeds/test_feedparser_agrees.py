"""On well-formed feeds, the quick path finds what feedparser finds."""

import io
from base64 import b64encode
from html import escape, unescape

import feedparser
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aubebot.reading.feeds.feed import NotAFeed
from tests.reading.samples import atom, only, read, rss, titles

WORDS = st.lists(st.sampled_from(["crane", "été", "R&D", "item", "3"]), min_size=1, max_size=4)
TEXTS = WORDS.map(" ".join)
NAMES = st.sampled_from(["item", "entry", "rss", "feed", "channel", "title", "link", "html"])
ASIDES = st.lists(
    st.builds(
        str.format,
        st.sampled_from(
            [
                "<x:{0}>other</x:{0}>",
                "<x:{0}/>",
                "<x:{0}><x:title>No</x:title></x:{0}>",
                "<!--<{0}>-->",
            ]
        ),
        NAMES,
    ),
    max_size=2,
).map("".join)
ENTRIES = st.lists(st.tuples(TEXTS, TEXTS, st.booleans(), ASIDES, ASIDES), max_size=3)
OTHER = 'xmlns:x="urn:example:other"'


def written(text, as_cdata):
    return f"<![CDATA[{text}]]>" if as_cdata else escape(text)


def as_rss(entries, head, _):
    body = "".join(
        f"<item><title>{written(title, cdata)}</title>{inside}<link>https://a.test/{n}</link>"
        f"<description>{written(text, cdata)}</description></item>{after}"
        for n, (title, text, cdata, inside, after) in enumerate(entries)
    )
    return f'<rss version="2.0" {OTHER}><channel>{head}{body}</channel></rss>'


def as_atom(entries, head, prefix):
    p, declared = (f"{prefix}:", f"xmlns:{prefix}") if prefix else ("", "xmlns")
    body = "".join(
        f'<{p}entry><{p}title>{written(title, cdata)}</{p}title>{inside}<{p}link href="https://a.test/{n}"/>'
        f"<{p}summary>{written(text, cdata)}</{p}summary></{p}entry>{after}"
        for n, (title, text, cdata, inside, after) in enumerate(entries)
    )
    return f'<{p}feed {declared}="http://www.w3.org/2005/Atom" {OTHER}>{head}{body}</{p}feed>'


@settings(max_examples=150, derandomize=True)
@given(st.sampled_from([as_rss, as_atom]), ENTRIES, ASIDES, st.sampled_from(["", "a"]))
def test_the_two_agree(form, entries, head, prefix):
    body = form(entries, head, prefix).encode()
    theirs = feedparser.parse(io.BytesIO(body), sanitize_html=False).entries
    ours = [(one.title, one.url, one.summary) for one in read(body).entries]
    assert ours == [(unescape(one.title), one.link, unescape(one.summary)) for one in theirs]
    assert len(ours) == len(entries)


@pytest.mark.parametrize(
    "body",
    [
        "<r:rss><r:channel><r:item><r:title>A</r:title></r:item></r:channel></r:rss>",
        '<r:rss xmlns:r="urn:r"><channel><item><title>A</title></item></channel></r:rss>',
        rss("<title>A</title>", channel="<rss>https://gazette.test/rss</rss>"),
        rss("<title>A</title>", channel="<x:rss>https://gazette.test/rss</x:rss>"),
        '<rss version="2.0"><channel/><x:feed></x:feed></rss><item><title>A</title></item>',
    ],
)
def test_unusual_roots(body):
    assert titles(read(body)) == ["A"]


def test_entries_that_give_nothing_are_an_error():
    with pytest.raises(NotAFeed, match="none of the feed's entries"):
        read(rss("<x:headline>A</x:headline>"))


def test_content_in_base64_or_elsewhere():
    encoded = b64encode("<p>Été</p>".encode()).decode()
    for kind in ('type="text/html" mode="base64"', 'type="application/octet-stream"'):
        assert only(atom(f"<title>A</title><content {kind}>{encoded}</content>")).text == "Été"
    assert only(atom('<title>A</title><content type="image/png">aGk=</content>')).text == ""
    entry = only(atom('<title>A</title><content type="text/html" src="/a"/>'))
    assert (entry.url, entry.text) == ("https://gazette.test/a", "")
