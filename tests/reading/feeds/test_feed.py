"""Which entries a read gives, and that no bytes can break the reader."""

import contextlib
import json
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from aubebot.reading.feeds import xml_repair
from aubebot.reading.feeds.dates import read_date
from aubebot.reading.feeds.feed import NotAFeed
from tests.reading.samples import NOW, atom, read, rss, titles


def day(number, year=2026):
    return f"<title>{number}</title><pubDate>{year}-03-{number:02}</pubDate>"


def test_known_entries_are_not_parsed_again(monkeypatch):
    memory = read(rss(day(2), day(1))).memory
    parsed, parse = [], xml_repair.parse
    monkeypatch.setattr(xml_repair, "parse", lambda piece: parsed.append(piece) or parse(piece))
    feed = read(rss(day(3), day(2), day(1) + "<description>Edited</description>"), memory=memory)
    assert titles(feed) == ["3", "1"]
    assert not any(b"<title>2" in piece for piece in parsed)


def test_the_limit_counts_known_entries_and_can_change():
    body = rss(*map(day, range(1, 6)))
    first = read(body, limit=2)
    again = read(body, limit=2, memory=first.memory)
    wider = read(body, limit=4, memory=again.memory)
    assert list(map(titles, (first, again, wider))) == [["5", "4"], [], ["3", "2"]]


def test_a_future_date_displaces_no_news():
    entries = [day(9, 2062), day(1), day(2)]
    first = read(rss(*entries), limit=2)
    assert titles(first) == ["2", "1"]
    later = rss(day(8, 2062), day(3), *entries)
    assert titles(read(later, limit=2, memory=first.memory)) == ["3", "8"]
    assert titles(read(rss(*entries), limit=2, memory=first.memory, now=NOW * 2)) == ["9"]


def test_an_ordinary_feed_needs_no_slow_import():
    body = rss("<title>Été</title><pubDate>Tue, 10 Mar 2026 08:30:00 GMT</pubDate>")
    program = (
        f"from tests.reading.samples import *; import sys; only({body!r}); print(*sys.modules)"
    )
    root = Path(__file__).parents[3]
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=root, text=True).split()
    assert not {"dateparser", "feedparser", "ftfy", "fasttext", "yarl", "scrapy"} & set(loaded)


CASES = [path.read_bytes()[:4000] for path in sorted(Path(__file__).parent.glob("*/*.feed"))]
SCRAPS = (
    "< > & &#0; &#xD800; &amp;#0; &amp;#xDC00; &#99999999; <![CDATA[ ]]> <!-- <item> </item> <a:b> "
    "</title> <p> <p/> </a> \0 \ud800 \uffff Ã© http://[ //x:y/ www. %00 ² ٣ 2026 mars 10:30 +99 Z "
    "Europe/ <link> </link> <guid> </guid> xml:base='//[' <:> <a xmlns='}'> \\u0000 \\ud800"
)
TEXTS = st.lists(st.sampled_from(SCRAPS.split()) | st.text(max_size=5), max_size=8).map("".join)
FIELDS = ["title", "link", "guid", "description", "content", "pubDate", "language", "ttl", "x"]
ENTRIES = st.dictionaries(st.sampled_from(FIELDS), TEXTS).map(
    lambda fields: "".join(f"<{name}>{text}</{name}>" for name, text in fields.items())
)
KEYS = (
    "id url title summary content_html date_published language iri název popis cs vyvěšení datum "
    "dokument"
)
NAMES = st.sampled_from(KEYS.split())
VALUES = st.recursive(
    TEXTS | st.none() | st.floats(), lambda v: st.lists(v) | st.dictionaries(NAMES, v), max_leaves=4
)


def check(body, content_type="", memory=b""):
    with contextlib.suppress(NotAFeed):
        feed = read(body, content_type, memory=memory)
        values = [feed.title, *(value for entry in feed.entries for value in astuple(entry))]
        # All that PostgreSQL refuses in text is NUL, and surrogates, which cannot be encoded.
        assert not any(b"\0" in value.encode() for value in values if isinstance(value, str))
        assert read(body, content_type, memory=feed.memory).entries == []


@given(st.binary(), st.text(), st.binary())
def test_any_bytes(body, content_type, memory):
    check(body, content_type)
    check(rss(day(1)).encode() + body, f"text/xml; charset={content_type}", memory)


@settings(max_examples=300)
@given(st.sampled_from(CASES), st.lists(st.tuples(st.integers(0, 2000), TEXTS, st.binary())))
def test_damaged_feeds(body, damage):
    for position, text, noise in damage:
        scrap = text.encode(errors="surrogatepass") + noise[:2]
        body = body[:position] + scrap + body[position + len(noise) :]
    check(body)


@settings(max_examples=300)
@given(st.sampled_from([rss, atom]), st.lists(ENTRIES, max_size=3), ENTRIES)
def test_anything_in_the_fields(form, entries, head):
    body = form(*entries).replace("<title>Gazette</title>", head)
    check(body.encode(errors="surrogatepass"))


@settings(max_examples=150)
@given(
    st.sampled_from(["items", "informace"]), st.lists(st.dictionaries(NAMES, VALUES), max_size=2)
)
def test_any_json(key, entries):
    check(json.dumps({"version": "https://jsonfeed.org/version/1", key: entries}))


@given(TEXTS, TEXTS)
def test_any_date(text, language):
    date = read_date(text, language)
    assert date is None or 1000 <= date.year <= 9998
