from email.utils import formatdate

import pytest

from tests.support.content import feed, pages_asked, publish
from tests.support.simulation import run_at
from tests.support.web import Reply, gaps, redirect


@pytest.mark.policy("aubebot")
def test_a_no_is_recorded_and_not_retried(robot, site):
    robot.add(publish(site, short=4))
    for number, status in enumerate((401, 402, 403, 451), 1):
        site[f"/articles/{number}"] = Reply(status=status)
    robot.crawl()
    assert pages_asked(site) == [4, 3, 2, 1]
    assert robot.statuses() == ["refused"] * 4
    assert robot.items()[3].text_reason == "HTTP 451"


@pytest.mark.policy("aubebot")
def test_a_pause_holds_the_whole_host_for_as_long_as_it_asks(robot, web, clock):
    robot.env["AUBEBOT_POLICY"] = "aubebot"
    start, week = clock.now(), 7 * 86400
    cases = (
        (429, "20", 20),
        (503, "3000", 3000),
        (429, formatdate(start + 5000, usegmt=True), 4900),
        (429, None, 1800),
        (429, "99999999", week),
    )
    for status, retry_after, _ in cases:
        site = web.site()
        site["/busy.xml"] = Reply(status=status, headers={"Retry-After": retry_after})
        robot.add(site.url("/busy.xml"), publish(site, long=1))
    run_at(robot, clock, [start + t for t in (0, 1700, 2900, 4800, week - 100, week + 100)])
    for site, (_, _, seconds) in zip(web.sites, cases, strict=True):
        assert site.paths[:2] == ["/robots.txt", "/busy.xml"]
        assert gaps(site.visits)[site.all_paths.index("/busy.xml")] >= seconds
        assert "/feed.xml" in site.paths


@pytest.mark.policy("aubebot")
def test_a_failing_feed_backs_off_to_six_hours_and_recovers(robot, site, clock):
    robot.env["AUBEBOT_POLICY"] = "aubebot"
    site["/feed.xml"] = lambda _: feed() if len(site.paths) > 12 else Reply(status=500)
    robot.add(site.url("/feed.xml"))
    waits = [1800, 3600, 7200, 14400, 21600, 21600, 900]
    starts = [clock.now()]
    for wait in waits:
        starts += [starts[-1] + wait - 200, starts[-1] + wait]
    run_at(robot, clock, starts)
    for seen, wait in zip(gaps(site.visits_to("/feed.xml")), waits, strict=True):
        assert wait <= seen < wait + 60
    assert robot.source().last_error is None


def test_a_410_closes_the_source(robot, site):
    site["/feed.xml"] = Reply(status=410)
    robot.add(site.url("/feed.xml"))
    robot.crawl()
    robot.crawl()
    assert (site.paths, robot.source().state) == (["/robots.txt", "/feed.xml"], "closed")


def test_a_permanent_redirect_moves_the_source_once_it_gives_a_feed(robot, site):
    site["/moved"] = redirect("/a.xml", 301)
    site["/visiting"] = redirect("/b.xml", 302)
    site["/lost.xml"] = redirect("/home", 308)
    site["/a.xml"] = site["/b.xml"] = feed()
    site["/home"] = "<html><body>Welcome</body></html>"
    robot.add(site.url("/moved"), site.url("/visiting"), site.url("/lost.xml"))
    robot.crawl()
    robot.crawl()
    assert [len(site.visits_to(path)) for path in ("/moved", "/visiting", "/lost.xml")] == [1, 2, 2]
    assert robot.source().url == site.url("/a.xml")


@pytest.mark.policy("aubebot")
def test_the_record_says_whose_choice_a_pause_was(robot, web):
    robot.set_policy(feed_interval_seconds=900)
    for retry_after in ("3600", None, "soon"):
        site = web.site()
        robot.add(publish(site, short=2))
        site["/articles/2"] = Reply(status=429, headers={"Retry-After": retry_after})
    robot.crawl()
    asked, *chosen = [item.text_reason for item in robot.items() if item.url.endswith("/1")]
    assert "asked for a pause (Retry-After)" in asked
    assert ["its own back-off" in reason and "asked" not in reason for reason in chosen] == [
        True
    ] * 2
