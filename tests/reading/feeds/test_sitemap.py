import math
from datetime import UTC, date, datetime

import pytest

from aubebot.reading.feeds.feed import Choice, NotAFeed, read_answer, read_news
from tests.reading.samples import NOW, URL

NEWS = """<?xml version="1.0"?><?xml-stylesheet href="news.xsl"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
        xmlns:n="http://www.google.com/schemas/sitemap-news/0.9">
<url><loc>https://gazette.test/about</loc></url>
<!-- <url><loc>/draft</loc><n:news><n:title>Draft</n:title></n:news></url> -->
<url><image:image><image:loc>/photo.jpg</image:loc><image:title>Photo</image:title></image:image>
  <loc> https://gazette.test/grue?id=1&p=2&amp;utm_source=map </loc><lastmod>2026-12-31</lastmod>
  <n:news><n:publication><n:name>La Vigie</n:name><n:language>fr</n:language></n:publication>
    <n:publication_date>2026-12-30T10:15+01:00</n:publication_date>
    <n:title><![CDATA[Grue &amp; quai d’été]]></n:title><n:keywords>mer, port</n:keywords></n:news>
</url>
<url><loc>/digue</loc><news xmlns="http://www.google.com/schemas/sitemap-news/0.9">
  <publication_date>2026-12-29</publication_date><title>La digue</title></news></url>
</urlset>"""
FIRST_READ = Choice(math.inf, NOW)


def answer(text, encoding="utf-8"):
    return read_answer(text.encode(encoding), URL, "", FIRST_READ)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_news_of_a_sitemap_are_its_entries(encoding):
    feed = read_news(answer(NEWS, encoding).news, URL, FIRST_READ, ())
    crane, dyke = feed.entries
    assert (crane.title, crane.url) == ("Grue & quai d’été", "https://gazette.test/grue?id=1&p=2")
    assert crane.published_at == datetime(2026, 12, 30, 9, 15, tzinfo=UTC)
    assert (crane.publisher, crane.language, crane.categories) == (
        "La Vigie",
        "fr",
        ["mer", "port"],
    )
    assert (feed.title, dyke.title, dyke.published_on) == (
        "La Vigie",
        "La digue",
        date(2026, 12, 29),
    )


def test_a_sitemap_cut_anywhere_is_refused():
    for length in range(len(NEWS) - len(">")):
        with pytest.raises(NotAFeed):
            answer(NEWS[:length])


def test_a_quiet_news_sitemap_is_no_ordinary_one():
    start, home = NEWS[: NEWS.index("<url>")], "<url><loc>/</loc></url>"
    assert answer("<urlset/>").news == answer(f"{start}{home}</urlset>").news == []
    assert answer(f"<urlset>{home}</urlset>").news is None
    assert answer(f"{start}{home * 2}</urlset>").news is None


@pytest.mark.parametrize(
    ("listed", "current"),
    [
        ({"pages": "2026-12-31", "newsletter": "", "googlenews": "2026-12-01"}, ["googlenews"]),
        ({"a": "2026-01-01", "b": "2026-12-30", "c": "2026-12-31T08:00Z"}, ["c", "b"]),
        ({"news-2019": "", "news-2026-11": "", "news-2026-12": ""}, ["news-2026-12"]),
        ({"s?y=2026&amp;m=12": "2026-12-31", "s-20250301": "2026-12-31"}, ["s?y=2026&m=12"]),
        ({"news-2019": "2019-12-31", "news": ""}, ["news"]),
        ({"news-archive-2019": "2019-12-31", "latest": "2026-12-31"}, ["latest"]),
        ({f"p{n}": "" for n in range(500)}, [f"p{n}" for n in range(20)]),
    ],
)
def test_an_index_gives_the_sitemaps_that_may_hold_todays_news(listed, current):
    entries = "".join(
        f"<s:sitemap><s:loc>/{name}</s:loc><s:lastmod>{day}</s:lastmod></s:sitemap>"
        for name, day in listed.items()
    )
    index = answer(f"<s:sitemapindex>{entries}</s:sitemapindex>")
    assert [one.url.removeprefix("https://gazette.test/") for one in index.sitemaps] == current
