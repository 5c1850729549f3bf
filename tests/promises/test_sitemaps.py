"""A news sitemap is read as a feed, under the same promises, where the policy allows it."""

import gzip
import hashlib
from datetime import timedelta

import pytest

from aubebot.reports.audit import audit
from tests.support.content import FIRST_DATE, article, pages_asked
from tests.support.web import Reply, gaps, redirect

aubebot_only = pytest.mark.policy("aubebot")
ORDINARY = "<urlset><url><loc>/about</loc></url><url><loc>/team</loc></url></urlset>"


def news(numbers):
    entries = "".join(
        f"<url><loc>/articles/{n}</loc><news:news><news:publication><news:name>Harbour Gazette"
        "</news:name><news:language>en</news:language></news:publication><news:publication_date>"
        f"{(FIRST_DATE + timedelta(minutes=n)).isoformat()}</news:publication_date>"
        f"<news:title>Report {n}</news:title></news:news></url>"
        for n in numbers
    )
    return f'<urlset xmlns:news="http://www.google.com/schemas/sitemap-news/0.9">{entries}</urlset>'


def index(*paths):
    listed = "".join(f"<sitemap><loc>{path}</loc></sitemap>" for path in paths)
    return f"<sitemapindex>{listed}</sitemapindex>"


def serve(site, path, text):
    body = gzip.compress(text.encode()) if path.endswith(".gz") else text
    etag = f'"{hashlib.sha256(text.encode()).hexdigest()[:8]}"'
    whole, unchanged = Reply(body, headers={"ETag": etag}), Reply(status=304)
    site[path] = lambda visit: unchanged if visit.headers.get("if-none-match") == etag else whole
    return site.url(path)


def stored(robot):
    return sorted(int(item.title.split()[1]) for item in robot.items())


def last_run(robot):
    return robot.sql(
        """SELECT regexp_replace(url, '.*/', '/'), status FROM requests
           WHERE kind = 'feed' AND run_id = (SELECT max(id) FROM runs) ORDER BY id"""
    )


def breaches(robot, promise, change):
    with robot.db.transaction(force_rollback=True):
        robot.sql(change)
        return len(next(one for one in audit(robot.db) if one.promise == promise).breaches)


def test_a_gzipped_sitemap_gives_items_whose_pages_are_read(robot, site):
    robot.set_policy(sitemaps=True)
    site["/articles/1"] = site["/articles/2"] = article()
    robot.add(serve(site, "/news.xml.gz", news([1, 2])))
    robot.crawl()
    robot.crawl()
    first = robot.items()[0]
    assert (first.title, first.published_at) == ("Report 1", FIRST_DATE + timedelta(minutes=1))
    assert (robot.source().name, robot.statuses()) == ("Harbour Gazette", ["page", "page"])
    assert (last_run(robot), sorted(pages_asked(site))) == ([("/news.xml.gz", 304)], [1, 2])
    off = """UPDATE policies SET policy = policy || '{"sitemaps": false}'"""
    assert breaches(robot, "published", off) == 2


@aubebot_only
@pytest.mark.parametrize("path", ["/news.xml", "/index.xml"])
def test_without_the_key_a_sitemap_is_refused_and_left_alone(robot, site, path):
    serve(site, "/news.xml", news([1]))
    serve(site, "/index.xml", index("/news.xml"))
    robot.set_policy(pages_total=0)
    robot.add(site.url(path))
    robot.crawl()
    robot.crawl()
    assert (site.paths, stored(robot)) == (["/robots.txt", path], [])
    assert "sitemaps = true" in robot.cli("status").stdout
    robot.set_policy(sitemaps=True)
    robot.crawl()
    assert (stored(robot), robot.source().last_error) == ([1], None)
    robot.set_policy(sitemaps=False, pages_total=5)
    site.visits.clear()
    robot.crawl()
    assert (site.paths, "sitemaps = true" in robot.source().last_error) == ([], True)


@aubebot_only
def test_an_index_is_one_feed_with_one_forty_and_validators_for_each_part(robot, site):
    robot.set_policy(sitemaps=True, pages_total=0)
    serve(site, "/news-a.xml", news(range(1, 60, 2)))
    serve(site, "/news-b.xml.gz", news(range(2, 61, 2)))
    site["/news-b"] = redirect("/news-b.xml.gz")
    robot.add(serve(site, "/index.xml", index("/pages.xml", "/news-a.xml", "/news-b")))
    robot.crawl()
    assert stored(robot) == [*range(21, 61)]
    serve(site, "/news-a.xml", news([*range(1, 60, 2), *range(61, 111)]))
    robot.crawl()
    assert stored(robot) == [*range(21, 61), *range(71, 111)]
    robot.crawl()
    assert stored(robot) == [*range(21, 111)]
    assert [status for _, status in last_run(robot)] == [304, 304, 302, 304]
    serve(site, "/news-a.xml", news(range(61, 112)))  # the older ones roll over
    serve(site, "/news-b.xml.gz", news(range(1, 61)))
    robot.crawl()
    assert stored(robot) == [*range(21, 112)]
    assert "/pages.xml" not in site.paths
    assert min(gaps(site.visits)) >= robot.policy.host_gap_seconds
    bare = "UPDATE requests SET headers = headers - 'if-none-match' WHERE url LIKE '%a.xml'"
    assert breaches(robot, "conditional", bare) == 2  # the 304 between repeats no ETag
    assert breaches(robot, "published", "UPDATE requests SET lists = '{}'") == 8


@aubebot_only
def test_a_bad_or_ordinary_sitemap_costs_the_others_nothing(robot, site):
    robot.set_policy(sitemaps=True, pages_total=0)
    site["/robots.txt"] = "User-agent: *\nDisallow: /banned.xml"
    site["/gone.xml"] = Reply(status=410)
    serve(site, "/pages.xml", ORDINARY)
    serve(site, "/today.xml", news([1]))
    paths = "/banned.xml", "/gone.xml", "/pages.xml", "/today.xml"
    robot.add(serve(site, "/index.xml", index(*paths)))
    robot.crawl()
    robot.crawl()
    assert (stored(robot), robot.source().state) == ([1], "active")
    assert "/gone.xml: HTTP 410" in robot.source().last_error
    assert (site.paths.count("/pages.xml"), site.paths.count("/banned.xml")) == (1, 0)
    assert "no news sitemap" in robot.cli("why", site.url("/today.xml")).stdout


@aubebot_only
def test_an_index_without_news_fails_and_five_sitemaps_at_most_are_read(robot, site):
    robot.set_policy(sitemaps=True)
    paths = [f"/part{number}.xml" for number in range(7)]
    for path in paths:
        serve(site, path, ORDINARY)
    robot.add(serve(site, "/index.xml", index(*paths)), site.url(paths[0]))
    robot.crawl("-a", "source=1")
    assert len(last_run(robot)) == 6
    robot.crawl()
    assert stored(robot) == []
    assert all("no news sitemap" in robot.source(number).last_error for number in (0, 1))


def test_a_refusal_ends_the_read(robot, site, base):
    robot.set_policy(sitemaps=True)
    site["/news-a.xml"] = Reply(status=403)
    robot.add(serve(site, "/index.xml", index("/news-a.xml", "/news-b.xml")))
    robot.crawl()
    assert last_run(robot) == [("/index.xml", 200), ("/news-a.xml", 403)]
    assert robot.source().state == ("closed" if base == "praha-x" else "active")
    assert "403" in robot.source().last_error


@aubebot_only
def test_a_sitemap_that_a_run_cannot_reach_is_read_by_the_next(robot, web):
    robot.set_policy(sitemaps=True, pages_total=0)
    site, other = web.site(), web.site()
    robot.add(serve(site, "/index.xml", index(serve(other, "/news.xml", news([1])))))
    pause = "INSERT INTO hosts (name, paused_until) VALUES (%s, now() + interval '1 hour')"
    robot.sql(pause, other.host)
    robot.crawl()
    assert (stored(robot), other.paths, robot.source().last_error) == ([], [], None)
    robot.sql("UPDATE hosts SET paused_until = NULL")
    robot.crawl()
    assert (stored(robot), last_run(robot)) == ([1], [("/news.xml", 200)])
