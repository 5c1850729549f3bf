import gzip

import pytest

from aubebot.common import limits
from aubebot.reading.feeds import feed_limits
from aubebot.reading.feeds.feed import NotAFeed
from tests.reading.samples import atom, only, read, rss, titles

FRENCH = "L’été où le cœur du réseau a coûté 40 M€"
CZECH = "Žáci měří ovzduší u řeky, síť čističek poroste"


@pytest.mark.parametrize(
    ("title", "actual", "header", "declared"),
    [
        (FRENCH, "utf-8", "ISO-8859-1", "ISO-8859-1"),
        (CZECH, "utf-8", "windows-1250", "utf-16"),
        (FRENCH, "cp1252", "utf-8", "utf-8"),
        (FRENCH, "cp1252", "nonsense", ""),
        (CZECH, "cp1250", "utf-8", "windows-1250"),
        (CZECH, "cp1250", "ISO-8859-1", "windows-1250"),
        (CZECH, "cp1250", "windows-1250", "ISO-8859-1"),
        (CZECH, "cp1250", "", "utf-8"),
        (CZECH, "iso-8859-2", "ISO-8859-2", "utf-8"),
        (CZECH, "utf-16", "utf-8", "utf-16"),
        (CZECH, "utf-16-be", "", "utf-16"),
        ("Новый трамвай вышел на линию", "cp1251", "", "windows-1251"),
        ("新しい路面電車が走り始めた", "shift_jis", "", "Shift_JIS"),
        ("新しい路面電車が走り始めた", "iso-2022-jp", "", "ISO-2022-JP"),
    ],
)
def test_encodings_and_wrong_labels(title, actual, header, declared):
    body = f'<?xml version="1.0" encoding="{declared}"?>' + rss(f"<title>{title}</title>")
    assert only(body.encode(actual), f"text/xml; charset={header}").title == title


def test_a_stray_byte_in_utf8_is_read_too():
    body = rss(f"<title>{FRENCH}</title><description>caf#</description>").encode()
    entry = only(body.replace(b"#", b"\xe9"))
    assert (entry.title, entry.summary) == (FRENCH, "café")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Caf&eacute;&nbsp;&amp; th&#233; &#146;26 &unknown;", "Café & thé ’26 &unknown;"),
        ("R&D at AT&T: 3 < 5 &#0;&#x8;", "R&D at AT&T: 3 < 5"),
        ("A &lt;em&gt;new&lt;/em&gt; crane&lt;br&gt;lifts", "A new crane lifts"),
        ("A <b>new</b> crane", "A new crane"),
        ("<![CDATA[The <dialog> and <b> elements]]>", "The <dialog> and <b> elements"),
        ("Vec<T> explained", "Vec<T> explained"),
        ("&lt;![CDATA[Wrapped twice]]&gt;", "Wrapped twice"),
        ("<![CDATA[<![CDATA[Wrapped twice]]>]]>", "Wrapped twice"),
        ("\n  Two\r\n\tlines <!-- note -->here ", "Two lines here"),
        (FRENCH.encode().decode("cp1252"), FRENCH),
        ("SÃO PAULO, Âge d’or", "SÃO PAULO, Âge d’or"),
        ("Up &#55357;&#56960; we go", "Up 🚀 we go"),
    ],
)
def test_titles_are_clean_text(written, expected):
    assert only(rss(f"<title>{written}</title>")).title == expected


def test_atom_says_what_is_markup():
    div = '<x:div xmlns:x="http://www.w3.org/1999/xhtml">{}</x:div>'
    entries = [
        "<title>Use &lt;b&gt;bold&lt;/b&gt;</title>",
        '<title type="html">Use &lt;b&gt;&amp;lt;b&amp;gt;&lt;/b&gt;</title>',
        f'<title type="xhtml">{div.format("Use <x:b>a &lt; b</x:b>")}</title>',
    ]
    assert titles(read(atom(*entries))) == ["Use <b>bold</b>", "Use <b>", "Use a < b"]
    content = div.format("<x:p>One &amp; all</x:p><x:script/><x:p>Two</x:p>")
    assert only(atom(f'<content type="xhtml">{content}</content>')).text == "One & all\n\nTwo"


@pytest.mark.parametrize(
    "written",
    [
        "<![CDATA[<style>p{}</style><p>One <i>big</i>\n step</p><img alt='x'><p>Two &amp; three]]>",
        "<p>One <i>big</i> step<br>Two &amp; three",
        "<p>One <i>big</i> step</p><p>Two &amp; three</p>",
        "&amp;lt;p&amp;gt;One big step&amp;lt;/p&amp;gt;Two &amp;amp;amp; three",
        "One big step\n\nTwo & three",
        "<![CDATA[<table><tr><td>One big<td>step<tr><td>Two &amp;amp; three]]>",
        "<![CDATA[One big step<br>Two & three",
    ],
)
def test_text_is_what_a_reader_sees(written):
    first = f"<title>A</title><description>{written}</description>"
    feed = read(rss(first, "<title><![CDATA[B]]></title>"))
    assert titles(feed) == ["A", "B"]
    assert feed.entries[0].text == "One big step\n\nTwo & three"


@pytest.mark.parametrize(
    "broken",
    [
        "<item><enclosure url=http://x.test/a.mp3><title>B</title><link>/b?x=1&copy=2</link></item>",
        "<item><TITLE>B</title><link>/b?x=1&copy=2</link></item>",
        "<item><title>B</title></p><link>/b?x=1&copy=2</link></item>",
        "<item><title>B</title><link>/b?x=1&copy=2</link>",
        "<item><title>B</title><link>/b?x=1&copy=2</link></item></item><item/><item></item>",
        "<item><og:x/><title>B</title><author>Desk <desk@x.test></author><link>/b?x=1&copy=2</link>"
        "<related><item><title>Other</title></item></related></item>",
        "<!-- <item><title>Old</title></item> --><item><title>B</title><link>/b?x=1&copy=2</link>"
        "<description><![CDATA[</item><item></channel></rss>]]></description></item>",
    ],
)
def test_a_broken_entry_is_read_and_spoils_no_other(broken):
    body = rss("<title>A</title>", "<title>C</title>").replace("</item>", "</item>" + broken, 1)
    feed = read(body)
    assert titles(feed) == ["A", "B", "C"]
    assert feed.entries[1].url == "https://gazette.test/b?x=1&copy=2"


def test_noise_around_the_feed():
    body = rss("<title>A</title>", channel="<description>Q&A <br></description><ttl>30</ttl>")
    feed = read(f"<br /><b>Warning</b>: slow\n<?xml version='1.0'?>{body}<script>a<b</script>\0")
    assert (feed.title, feed.ttl_seconds, titles(feed)) == ("Gazette", 1800, ["A"])
    assert titles(read(f"[cache] {body.removesuffix('</rss>')}")) == ["A"]


def test_prefixes_are_the_feeds_own_choice():
    body = """<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns:s="http://purl.org/rss/1.0/" xmlns:d="http://purl.org/dc/elements/1.1/">
        <s:channel><d:language>de-AT</d:language></s:channel><s:item r:about="https://x.test/a">
        <s:title>A</s:title><d:date>2026-03-10</d:date><itunes:title>No</itunes:title>
        <encoded xmlns="http://purl.org/rss/1.0/modules/content/">RawText</encoded></s:item></r:RDF>"""
    entry = only(body)
    assert (entry.title, entry.url, entry.text) == ("A", "https://x.test/a", "RawText")
    assert (entry.language, entry.published_on.day) == ("de", 10)


def test_the_entrys_own_link_and_date():
    entry = only(
        atom(
            '<source><title>No</title><link href="/no"/></source><title>A</title>'
            '<link rel="enclosure" href="/a.mp3"/><link type="application/pdf" href="/a.pdf"/>'
            '<link xml:base="b/" href="c"/><updated>2026-03-11T00:00:00Z</updated>'
            "<published>2026-03-10T00:00:00Z</published>",
            root='xml:base="/a/" xml:lang="pt-BR"',
        )
    )
    assert (entry.title, entry.url) == ("A", "https://gazette.test/a/b/c")
    assert (entry.published_at.day, entry.language) == (10, "pt")
    for guid in ("<guid>123</guid>", '<guid isPermaLink="false">https://x.test/?p=1</guid>'):
        assert only(rss(f"<title>A</title>{guid}")).url is None


def test_without_a_title_or_a_language():
    entry = only(rss(f"<description>{CZECH} {CZECH} {CZECH}</description>"))
    assert (entry.title, entry.language) == (f"{CZECH} {CZECH} Žáci…", "cs")


@pytest.mark.parametrize("form", [rss, atom])
def test_a_feed_cut_anywhere_is_refused(form):
    body = form("<title>A</title>", "<title>B</title><summary><![CDATA[</rss></feed>]]></summary>")
    for length in range(len(body.removesuffix("</rss>"))):
        with pytest.raises(NotAFeed):
            read(body[:length])


def test_html_names_the_feed_that_it_advertises():
    page = """<!doctype html><html><head><link rel=alternate hreflang=fr href=/fr>
        <link rel=alternate type=application/json href=/api>
        <link href='../rss?a=1&amp;b=2' TYPE='application/rss+xml' rel='Alternate'></head>
        <body><textarea><rss><channel></channel></rss></textarea>"""
    with pytest.raises(NotAFeed, match=r"HTML page.* https://gazette.test/rss\?a=1&b=2$"):
        read(page)


def test_gzip_that_no_header_announced():
    assert only(gzip.compress(rss("<title>A</title>").encode())).title == "A"


def test_an_empty_feed_is_a_feed():
    for body in (rss(), atom(), "<rss><channel/></rss>"):
        assert read(body).entries == []


def test_plain_entities_are_read_and_external_ones_are_not(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    doctype = f'<!DOCTYPE rss [<!ENTITY us "Gaz&#233;tte"><!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    assert only(doctype + rss("<title>&us; news&x;</title>")).title == "Gazétte news"


PAST_A_LIMIT = {
    "made of other": '<!DOCTYPE rss [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>' + rss("&b;"),
    "added by entities": f'<!DOCTYPE rss [<!ENTITY a "{"a" * 9999}">]>' + rss("&a;" * 9999),
    "entity declarations": "<!DOCTYPE rss [" + '<!ENTITY a "b">' * 1001 + "]>" + rss(),
    "after decompression": gzip.compress(bytes(limits.FEED_BYTES + 1), 1),
    "JSON is nested": "[" * 100_000,
    "entries": rss(*["a"] * (feed_limits.ENTRIES + 1)),
    "brackets and commas": "[" + "0," * feed_limits.MARKS,
}


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_past_a_limit_the_error_names_it(cause):
    with pytest.raises(NotAFeed, match=f"past a limit.*{cause}"):
        read(PAST_A_LIMIT[cause])
    assert only(rss("<description><p>The next feed</p></description>")).text == "The next feed"


COSTLY_TEXTS = {
    "elements are nested": f"</content:encoded>{'<a>' * 300}{'</a>' * 300}<content:encoded>",
    "levels of nesting": f"<![CDATA[{'<div>' * 2100}a]]>",
    "tags in one entry": "<a/>" * feed_limits.ENTRY_TAGS,
    "bytes in one entry": f"<![CDATA[<title>No</title><img src='data:,{'a' * 9_000_000}'>]]>",
    "attributes in a tag": "<p " + "".join(f'a{n}="" ' for n in range(20_000)) + "/>",
}


@pytest.mark.parametrize("cause", COSTLY_TEXTS)
def test_an_entry_past_a_limit_loses_its_text_alone(cause):
    costly = (
        f"<content:encoded>{COSTLY_TEXTS[cause]}</content:encoded><title>B</title><link>/b</link>"
        "<description>Short</description><pubDate>2026-03-10T08:00Z</pubDate>"
    )
    sound = "<title>A</title><description><![CDATA[<p>Whole</p>]]></description>"
    spoilt, *others = read(rss(sound, costly, sound.replace(">A<", ">C<"))).entries
    assert (spoilt.title, spoilt.url, spoilt.text) == ("B", "https://gazette.test/b", "Short")
    assert cause in spoilt.past_limit
    assert [(one.text, one.past_limit) for one in others] == [("Whole", None)] * 2
