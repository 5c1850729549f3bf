import json
from html import escape

import pytest

from aubebot.reading.links import article_address
from tests.reading.samples import atom, only, read, rss

THREAD, ARTICLE = "https://forum.test/t/1", "https://paper.test/a?x=1&y=2"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("<author>ana@gazette.test (Ana Dvořák)</author>", ["Ana Dvořák"]),
        ("<author>Ana Dvořák &lt;ana@gazette.test&gt;</author>", ["Ana Dvořák"]),
        ("<author>Ana Dvořák <ana@gazette.test></author>", ["Ana Dvořák"]),
        ("<author>ana@gazette.test</author>", []),
        ("<author>a@gazette.test</author><dc:creator>Par Léa</dc:creator>", ["Léa"]),
        ("<dc:creator/><author>Léa</author>", ["Léa"]),
        (
            "<dc:creator><![CDATA[O&#39;Neil]]></dc:creator><dc:creator>Bo</dc:creator>",
            ["O'Neil", "Bo"],
        ),
        ("<dc:creator><a href='/bo'>Bo</a></dc:creator>", ["Bo"]),
    ],
)
def test_authors_are_names(written, expected):
    assert only(rss(f"<title>A</title>{written}")).authors == expected


def test_an_entry_without_an_author_has_its_feeds():
    body = atom("<title>A</title>", "<title>B</title><author><name>Bo</name></author>")
    body = body.replace("<entry>", "<author><name>Ana</name></author><entry>", 1)
    assert [entry.authors for entry in read(body).entries] == [["Ana"], ["Bo"]]
    items = [{"title": "A", "tags": ["Sea", 3]}, {"title": "B", "author": {"name": "Bo"}}]
    top = {"version": "https://jsonfeed.org/version/1.1", "authors": [{"name": "Ana"}]}
    first, second = read(json.dumps(top | {"items": items})).entries
    assert (first.authors, first.categories, second.authors) == (["Ana"], ["Sea", "3"], ["Bo"])


def test_categories():
    written = (
        "<category>R&amp;D</category><category> R&amp;D </category><category/>"
        '<category term="sea" label="Mer"/><category term="http://schemas.test/kind#post"/>'
        "<dc:subject>Énergie</dc:subject>"
    )
    assert only(rss(f"<title>A</title>{written}")).categories == ["R&D", "Mer", "Énergie"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("", ("gazette.test", "gazette.test")),
        ("<link>https://www.paper.test/a</link>", ("paper.test", "paper.test")),
        ('<link>/r/1</link><source url="https://paper.test">Post</source>', ("Post", "paper.test")),
        (
            '<link>https://paper.test/a</link><source url="https://cdn.test/rss">Post</source>',
            ("Post", "paper.test"),
        ),
        (
            '<link href="/r/1"/><source><title>Post</title><link href="https://paper.test/"/></source>',
            ("Post", "paper.test"),
        ),
    ],
)
def test_the_publisher_is_the_outlet_that_wrote_it(written, expected):
    entry = only(rss(f"<title>A</title>{written}"))
    assert (entry.publisher, entry.publisher_site) == expected


@pytest.mark.parametrize(
    "written",
    [
        escape(f'<a href="{escape(ARTICLE)}">[link]</a> <a href="{THREAD}">[comments]</a>').join(
            ('<content type="html">', "</content>")
        ),
        f'<description><![CDATA[<p>Article URL: <a href="{ARTICLE}">x</a><p>Comments URL: ]]>'
        "</description>",
        f'<comments>{THREAD}</comments><enclosure url="{escape(ARTICLE)}" type="text/html"/>',
        f'<link rel="replies" href="{THREAD}"/><link rel="related" href="{escape(ARTICLE)}"/>',
        f"<comments>{THREAD}</comments><guid>{escape(ARTICLE)}</guid>",
    ],
)
def test_a_shared_link_is_the_article_and_its_thread_is_not(written):
    entry = only(rss(f"<title>A</title><link>{THREAD}</link>{written}"))
    assert (entry.url, entry.publisher) == (ARTICLE, "paper.test")


def test_a_question_on_a_forum_keeps_its_thread():
    written = f"<link>{THREAD}</link><comments>{THREAD}</comments>"
    assert only(rss(f'{written}<enclosure url="https://cdn.test/a.jpg"/>')).url == THREAD


@pytest.mark.parametrize(
    "detour",
    [
        "https://paper.test/",
        "https://consent.other.test/x",
        "https://paper.test/login?next=/a",
        "https://privacy.test/ask?callback=https%3A%2F%2Fwww.paper.test%2Fa",
    ],
)
def test_a_redirect_past_the_article_is_not_its_address(detour):
    assert article_address(["https://news.test/r", ARTICLE, detour]) == ARTICLE
    assert article_address([ARTICLE, detour]) is None
