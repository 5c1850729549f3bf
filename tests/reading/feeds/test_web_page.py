import pytest

from aubebot.reading.feeds.web_page import looks_like_a_feed, read_web_page

SITE = "https://www.gazette.test"


def link(href, title="", kind="rss+xml"):
    return f'<link rel="alternate" type="application/{kind}" title="{title}" href="{href}">'


def likeliest(tags, path="/"):
    page = read_web_page(f"<html><head>{''.join(tags)}</head></html>".encode(), SITE + path)
    return [one.url.removeprefix(SITE) for one in page.likeliest]


@pytest.mark.parametrize(
    ("wanted", "others"),
    [
        (link("/feed/", "Comment ça marche » Flux"), [link("/c", "Flux des commentaires")]),
        (link("/?feed=rss2"), [link("/?feed=comments-rss2")]),
        (link("/a.xml", "Články"), [link("/b.xml", "Komentáře")]),
        (link("/feed/"), [link("/category/sea/feed/"), link("/feed/podcast"), link("/en/feed/")]),
        (link("/feed/", "News and videos"), [link("/category/sea/feed/")]),
        (link("/rss/une.xml"), [link("/rss/sport.xml"), link("/rss/culture.xml")]),
        (link("/r/12", "Tous les articles"), [link("/r/13", "Sport")]),
        (link("/r/12", "Gazette"), [link("/r/13", "Gazette » Sport")]),
        (link("/r/12", "Articles"), [link("/r/13", "Podcast"), link("/r/14", "Forum")]),
        (link("/news.xml", "News"), [link("/podcast.xml"), link("/r/15", "Vidéos")]),
        (link("https://feeds.feedburner.com/gazette"), [link("/tag/sea/rss")]),
        (link("/rss", "1 > 0"), [link("/wp-json/wp/v2/pages/2", "JSON", "json")]),
        (link("/rss"), [f"<!-- {link('/old.xml')} -->", f"<script>'{link('/x.xml')}'</script>"]),
        (link("/feed.xml", kind="xml"), [link("/oembed.xml", kind="xml")]),
    ],
)
def test_the_articles_feed_is_found_wherever_it_stands(wanted, others):
    assert likeliest([*others, wanted]) == likeliest([wanted, *others]) == likeliest([wanted])
    assert len(likeliest([wanted])) == 1


@pytest.mark.parametrize(
    "tags",
    [
        [link("/feed/", "Gazette RSS 2.0"), link("/feed/atom/", "Gazette Atom 0.3", "atom+xml")],
        [link("/feeds/posts/default", "G - Atom"), link("/feeds/posts/default?alt=rss", "G - RSS")],
        [link("/index.xml", "Gazette"), link("/feed.json", "", "feed+json")],
        [link("/r/1", "Gazette (RSS)"), link("/r/2", "Gazette (Atom)", "atom+xml")],
        [link("/rss"), link("/rss/"), link("http://gazette.test/rss")],
    ],
)
def test_one_feed_in_several_formats_is_one(tags):
    assert likeliest(tags) == likeliest(tags[:1])


@pytest.mark.parametrize(
    "tags",
    [
        [link("/news.xml", "News"), link("/sport.xml", "Sport")],
        [link("/feed1.xml"), link("/feed2.xml")],
        [link("/rss.xml", "Sea"), link("/atom.xml", "Sky", "atom+xml")],
        [link("https://sea.gazette.test/feed"), link("https://sky.gazette.test/feed")],
        [link("/a.xml"), link("/b.xml")],
    ],
)
def test_equally_likely_feeds_are_all_given(tags):
    assert len(likeliest(tags)) == 2


def test_a_sections_page_leads_to_the_sections_feed():
    tags = [link("/feed/"), link("/comments/feed/"), link("/category/sea/feed/")]
    assert likeliest(tags, "/category/sea/") == ["/category/sea/feed/"]
    assert likeliest(tags, "/2026/a-crane") == ["/feed/"]
    assert likeliest(['<base href="/fr/">', link("rss")]) == ["/fr/rss"]


def test_comments_and_plain_links_are_only_named():
    body = f'<html>{link("/comments/feed")}<a href="/rss.xml">RSS</a><a href="/feedback">Write</a>'
    page = read_web_page(body.encode(), SITE + "/")
    assert page.likeliest == []
    assert [one.url for one in page.others] == [SITE + "/comments/feed", SITE + "/rss.xml"]


def test_which_addresses_are_never_taken_for_a_home_page():
    for path in ("/feed/", "/sea/rss", "/?feed=rss2", "/a.xml?x=1", "/rss.php", "/board.jsonld"):
        assert looks_like_a_feed(SITE + path)
    for path in ("/", "/atomic-news/", "/feedback", "/index.html", "/fr/"):
        assert not looks_like_a_feed(SITE + path)
