"""What the praha-x policy adds: pages on request, tdmrep.json, closing, and any Crawl-delay."""

import pytest

from tests.support.content import LONG_TEXT, PAID, article, entry, feed, pages_asked, publish
from tests.support.simulation import run_at
from tests.support.web import Reply, gaps, redirect

TDMREP = "/.well-known/tdmrep.json"
pytestmark = pytest.mark.policy("praha-x")


def test_nothing_is_opened_or_kept_until_an_editor_asks(robot, site):
    robot.set_policy(feed_interval_seconds=21600)
    robot.add(publish(site, short=1, long=49))
    robot.crawl()
    assert {(item.text_status, item.body) for item in robot.items()} == {("unrequested", None)}
    assert len(robot.items()) == 50
    for _ in range(2):
        robot.cli("request", site.url("/articles/2"))
        robot.crawl()
    assert site.all_paths == ["/robots.txt", "/feed.xml", "/robots.txt", TDMREP, "/articles/2"]
    assert robot.statuses()[:3] == ["unrequested", "page", "unrequested"]


def test_a_page_waits_for_tdmrep_json_and_is_not_asked_for_if_reserved(robot, site):
    robot.add(publish(site, short=2))
    robot.crawl()
    robot.cli("request", *(item.id for item in robot.items()))
    site[TDMREP] = Reply(status=503)
    robot.crawl()
    assert (robot.statuses(), pages_asked(site)) == (["pending", "pending"], [])
    site[TDMREP] = '[{"location": "/articles/1", "tdm-reservation": 1}]'
    robot.crawl()
    assert (robot.statuses(), pages_asked(site)) == (["reserved", "page"], [2])


@pytest.mark.parametrize(
    "no",
    [
        Reply(status=403),
        Reply(status=429, headers={"Retry-After": "0"}),
        Reply(headers={"cf-mitigated": "challenge"}),
    ],
)
def test_a_refused_page_closes_its_source_until_a_person_resumes_it(robot, site, no):
    robot.add(publish(site, short=3))
    robot.crawl()
    robot.cli("request", *(item.id for item in robot.items()))
    site["/articles/1"] = no
    robot.crawl()
    assert (robot.source().state, site.paths[-1]) == ("closed", "/articles/1")
    assert "/articles/1" in robot.source().last_error
    site.visits.clear()
    robot.cli("sources", "add", site.url("/feed.xml"), site.url("/feed.xml/"))
    robot.crawl()
    assert site.visits == []
    robot.cli("sources", "resume", site.url("/feed.xml"))
    robot.crawl()
    assert "/feed.xml" in site.paths


def test_a_closed_feed_is_not_reached_through_another_source(robot, web, site):
    site["/feed.xml"] = Reply(status=403)
    robot.add(site.url("/feed.xml"))
    robot.crawl()
    alias = web.site()
    alias["/feed.xml"] = redirect(site.url("/feed.xml"))
    robot.add(alias.url("/feed.xml"))
    robot.crawl()
    assert site.paths == ["/robots.txt", "/feed.xml"]
    assert robot.column("SELECT state FROM sources") == ["closed", "closed"]


def test_a_day_of_cron_reads_four_times_and_a_long_crawl_delay_makes_progress(robot, web, clock):
    robot.env["AUBEBOT_POLICY"] = "praha-x"
    plain, slow = web.site(), web.site()
    slow["/robots.txt"] = "User-agent: *\nCrawl-delay: 2000\n"
    slow["/old.xml"] = redirect(publish(slow, long=1))
    robot.add(publish(plain, long=1), slow.url("/old.xml"))
    hours = (0, 0.25, 0.75, 1.5, 5.75, 6, 12, 18, 23.75)
    run_at(robot, clock, [clock.now() + hour * 3600 for hour in hours])
    assert plain.paths == ["/robots.txt", "/feed.xml"] * 4
    assert min(gaps(plain.visits)) >= 3
    assert min(gaps(plain.visits_to("/feed.xml"))) >= 21600
    assert slow.paths[:3] == ["/robots.txt", "/old.xml", "/feed.xml"]
    assert min(gaps(slow.visits)) >= 2000


@pytest.mark.policy("aubebot")
def test_under_short_summary_a_request_jumps_the_backlog_but_breaks_no_promise(robot, web, site):
    robot.set_policy(pages_total=1)
    robot.add(publish(site, short=3))
    site["/feed.xml"] = feed([entry(1), entry(2), entry(3), entry(0, text=LONG_TEXT)])
    site["/articles/3"] = article(head=PAID)
    robot.crawl()
    robot.sql("UPDATE items SET text_status = 'expired' WHERE title = 'Report 1'")
    robot.add(publish(web.site(), short=3))
    assert "stays paywalled" in robot.cli("request", site.url("/articles/3"), code=1).stdout
    assert "No item" in robot.cli("request", site.url("/elsewhere"), code=1).stderr
    robot.cli("request", site.url("/articles/0"), site.url("/articles/1"))
    robot.crawl()
    assert pages_asked(site) == [3, 1]
