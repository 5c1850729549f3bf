"""published: a home page that the operator gave is read once, for the feed that it advertises."""

import shlex

import pytest

from aubebot.reports.audit import audit
from tests.support.content import publish
from tests.support.web import Reply, redirect

aubebot_only = pytest.mark.policy("aubebot")


def home(*feeds):
    links = "".join(
        f'<link rel="alternate" type="application/rss+xml" title="{title}" href="{path}">'
        for path, title in feeds
    )
    return f'<!doctype html><html><head>{links}</head><body><a href="/about">Us</a></body></html>'


def asked(site):
    return [path for path in site.paths if path != "/robots.txt" and "articles" not in path]


def test_the_articles_feed_is_adopted_with_name_and_tags_kept(robot, site):
    site["/"] = home(("/comments/feed/", "Gazette » Comments Feed"), ("/feed/", "Gazette » Feed"))
    url = publish(site, long=2, path="/feed/")
    robot.cli("sources", "add", site.url("/"), "--name", "Vigie", "--tag", "sea")
    robot.crawl()
    assert len(robot.items()) == 2
    robot.crawl()
    source = robot.source()
    assert (source.url, source.name, source.tags, source.last_error) == (
        url,
        "Vigie",
        ["sea"],
        None,
    )
    assert asked(site) == ["/", "/feed/", "/feed/"]
    assert robot.add(site.url("/"), url + "?other") == ["unchanged", "added"]
    assert "adopted the feed" in robot.cli("why", site.url("/")).stdout
    assert "moved" not in [one["kind"] for one in robot.json("status", code=None)["troubles"]]


@aubebot_only
def test_the_page_is_not_read_again_while_its_feed_fails(robot, site):
    site["/"] = redirect("/fr/", 301)
    site["/fr/"] = home(("rss", "Gazette"))
    site["/fr/rss"] = Reply(status=500)
    robot.add(site.url("/"))
    robot.crawl()
    assert f"{site.url('/fr/rss')}: HTTP 500" in robot.source().last_error
    site["/fr/rss"] = home(("/elsewhere.xml", "Gazette"))
    robot.crawl()
    assert robot.source().url == site.url("/")
    for hop in range(5):  # the feed has its own count of redirects
        site[f"/{hop}" if hop else "/fr/rss"] = redirect(f"/{hop + 1}", 308)
    url = publish(site, long=1, path="/5")
    robot.crawl()
    assert (robot.source().url, len(robot.items())) == (url, 1)
    assert asked(site) == ["/", "/fr/", *["/fr/rss"] * 3, "/1", "/2", "/3", "/4", "/5"]


@aubebot_only
def test_equally_likely_feeds_are_listed_with_the_command_that_picks_one(robot, site):
    site["/"] = home(("/sport.xml", "Sport"), ("/rss?of=sea&amp;n=1;x", "Sea"))
    publish(site, long=1, path="/rss?of=sea&n=1;x")
    robot.add(site.url("/"))
    robot.crawl()
    robot.crawl()
    assert asked(site) == ["/"]
    assert "/sport.xml" in robot.cli("status").stdout
    robot.cli(*shlex.split(robot.source().last_error.rpartition("aubebot")[2]))
    robot.crawl()
    assert (len(robot.items()), robot.source().last_error) == (1, None)


@aubebot_only
def test_no_address_is_guessed_and_only_resume_reads_the_page_again(robot, site):
    site["/"] = home(("/comments/feed/", "Comments"))
    publish(site, long=1)
    robot.add(site.url("/"))
    robot.crawl()
    robot.crawl()
    assert "advertises no feed of articles" in robot.source().last_error
    site["/"] = home(("/feed.xml", ""))
    robot.cli("sources", "resume", 1)
    robot.crawl()
    assert asked(site) == ["/", "/", "/feed.xml"]


@aubebot_only
def test_a_feed_that_shows_a_page_for_a_while_adopts_nothing(robot, site):
    template = home(("/all.xml", "Everything"))
    site["/new.xml"] = template
    robot.add(publish(site, long=1, path="/science"), site.url("/new.xml"))
    robot.crawl()
    site["/science"] = template
    robot.crawl()
    assert f"sources edit 1 --url {site.url('/all.xml')}" in robot.source().last_error
    for path in ("/science", "/new.xml"):
        publish(site, long=2, path=path)
    robot.crawl()
    assert (len(robot.items()), "/all.xml" in site.paths) == (4, False)


@aubebot_only
def test_the_advertised_feed_passes_every_check_and_is_read_by_one_source(robot, web):
    banned, excluded, known, portal = (web.site() for _ in range(4))
    banned["/robots.txt"] = "User-agent: *\nDisallow: /"
    for number, site in enumerate((banned, excluded, known)):
        portal[f"/{number}"] = home((publish(site, long=1), "Gazette"))
    robot.add(*(portal.url(f"/{number}") for number in range(3)), known.url("/feed.xml"))
    robot.cli("exclude", excluded.host)
    robot.crawl()
    assert (banned.paths, excluded.paths, asked(known)) == (["/robots.txt"], [], ["/feed.xml"])
    assert robot.source(2).state == "closed"
    assert "already source 4" in robot.source(2).last_error


@aubebot_only
@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("url = added_url FROM sources WHERE requests.id = {last}", "had been read"),
        ("url = url || '?guess' WHERE parent_id IS NOT NULL", "did not give this address"),
    ],
)
def test_the_audit_finds_a_second_read_or_a_guess(robot, site, change, reason):
    site["/"] = home((publish(site, long=1), "Gazette"))
    robot.add(site.url("/"))
    robot.crawl()
    robot.crawl()
    with robot.db.transaction(force_rollback=True):
        last = "(SELECT max(id) FROM requests)"
        robot.sql(f"UPDATE requests SET {change.format(last=last)}")
        (found,) = (one for one in audit(robot.db) if one.promise == "published")
        assert reason in str(found.breaches)
