"""What whole runs leave of an item's publisher, its corrections, and a lifted exclusion."""

import pytest

from tests.support.content import LONG_TEXT, article, entry, feed
from tests.support.web import Reply, redirect

pytestmark = pytest.mark.policy("aubebot")


def name_of(site):
    return f"{site.host}:{site.port}"


def test_an_aggregators_redirects_credit_the_papers(robot, web, site):
    first, second, consent = web.site(), web.site(), web.site()
    first["/a"] = article("First.")
    second["/b"] = Reply(status=403)
    site["/articles/1"] = redirect(first.url("/a?utm_source=news"))
    site["/articles/2"] = redirect(second.url("/b"))
    site["/articles/3"] = redirect(consent.url(f"/agree?back={site.url('/articles/3')}"))
    source = f'<source url="{second.url()}">Valley Post</source></item>'
    site["/feed.xml"] = feed([entry(1), entry(2).replace("</item>", source), entry(3)])
    robot.add(site.url("/feed.xml"))
    robot.crawl()
    expected = [
        (name_of(first), name_of(first), first.url("/a")),
        ("Valley Post", name_of(second), second.url("/b")),
        (name_of(site), name_of(site), None),
    ]
    assert [(i.publisher, i.publisher_site, i.final_url) for i in robot.items()] == expected

    site["/feed.xml"] = feed([entry(1, title="Report one")])
    robot.crawl()
    assert robot.items()[0].title == "Report one"
    assert [(i.publisher, i.publisher_site, i.final_url) for i in robot.items()] == expected


def test_why_shows_a_correction_until_it_is_erased(robot, site):
    robot.add(site.url("/feed.xml"))
    for title in ("Ferry carries 400", "Ferry carries 40"):
        site["/feed.xml"] = feed([entry(1, title=title, text=LONG_TEXT)])
        robot.crawl()
    assert "its title was “Ferry carries 400”" in robot.cli("why", 1).stdout
    robot.cli("exclude", site.host, "--erase")
    assert robot.sql("TABLE item_revisions") == []


def test_lifting_an_exclusion_brings_back_what_the_feed_still_lists(robot, web, site):
    paper = web.site()
    whole = feed([entry(1, text=LONG_TEXT), entry(2, paper.url("/a"), LONG_TEXT)], ETag='"1"')
    site["/feed.xml"] = lambda v: Reply(status=304) if "if-none-match" in v.headers else whole
    robot.add(site.url("/feed.xml"))
    robot.cli("exclude", paper.host)
    robot.crawl()
    assert [item.title for item in robot.items()] == ["Report 1"]
    robot.cli("exclude", "--undo", paper.host)
    robot.crawl()
    assert [item.title for item in robot.items()] == ["Report 1", "Report 2"]
    robot.crawl()
    assert ["if-none-match" in v.headers for v in site.visits_to("/feed.xml")] == [
        False,
        False,
        True,
    ]
    robot.cli("audit")
