import re
from datetime import timedelta

import pytest

from aubebot.reports import health
from tests.support.content import LONG_TEXT, entry, feed, publish
from tests.support.web import Reply, redirect, wait_until


def status(robot):
    return health.status(robot.db, robot.policy)


def test_a_healthy_installation_until_cron_stops(robot, site):
    assert status(robot).problems == ["The feeds have not been crawled yet."]
    robot.set_policy(pages_total=0)
    whole = feed([entry(1), entry(2)], ETag='"one"')
    site["/feed.xml"] = lambda v: Reply(status=304) if "if-none-match" in v.headers else whole
    robot.add(site.url("/feed.xml"))
    robot.crawl()
    robot.crawl()
    robot.env["AUBEBOT_POLICY"] = "aubebot"
    robot.sql("UPDATE items SET collected_at = now() - interval '5 hours'")
    robot.sql("UPDATE runs SET started_at = finished_at - interval '450 s'")

    printed = robot.cli("status", "--check").stdout
    for words in ("50% of 15 min", "2 pages waiting, the oldest for 5 h", "such sources fit"):
        assert words in printed
    assert robot.json("status")["bytes_saved"] == site.visits_to("/feed.xml")[0].sent
    lines = robot.cli("status", "--prometheus").stdout.splitlines()
    samples = dict(line.rsplit(" ", 1) for line in lines if line[0] != "#")
    assert all(re.fullmatch(r'aubebot_[a-z_]+(\{[a-z]+="[a-z]+"\})?', name) for name in samples)
    values = {name.removeprefix("aubebot_"): float(value) for name, value in samples.items()}
    assert (values["ok"], values["last_run_cycle_ratio"], values["backlog_pages"]) == (1, 0.5, 2)
    assert values['sources{state="active"}'] == 1

    robot.sql("UPDATE runs SET started_at = now() - interval '35 minutes'")
    assert "cron" in robot.cli("status", "--check", code=1).stdout
    robot.cli("status")
    robot.env["AUBEBOT_POLICY"] = "provena"  # nothing recurs
    assert status(robot).ok


def test_each_kind_of_source_that_needs_a_person(robot, web):
    robot.set_policy(items_per_read=2)
    sites = {name: web.site() for name in ("closed", "banned", "failing", "moved", "overflowing")}
    for site in (*sites.values(), web.site()):
        robot.add(publish(site, long=1))
    robot.crawl()
    assert status(robot).ok
    sites["closed"]["/feed.xml"] = Reply(status=410)
    sites["banned"]["/robots.txt"] = "User-agent: *\nDisallow: /"
    sites["failing"]["/feed.xml"] = Reply(status=500)
    sites["moved"]["/new.xml"] = feed([entry(1, text=LONG_TEXT)])
    sites["moved"]["/feed.xml"] = redirect("/new.xml", 301)
    publish(sites["overflowing"], long=3, first=2)
    robot.crawl()
    troubles = robot.json("status", "--check", code=1)["troubles"]
    assert [(one["source_id"], one["kind"]) for one in troubles] == list(enumerate(sites, 1))

    robot.cli("sources", "remove", 1)
    robot.sql("UPDATE sources SET state = 'paused' WHERE id IN (2, 3)")
    robot.sql("UPDATE sources SET moved_at = moved_at - interval '8 days'")
    robot.sql("UPDATE sources SET overflowed_at = overflowed_at - interval '2 days'")
    assert status(robot).ok


HOUR, DAY = timedelta(hours=1), timedelta(days=1)


@pytest.mark.parametrize(
    ("every", "quiet_for", "silent"),
    [
        (HOUR, 4 * DAY, True),
        (HOUR, 2.7 * DAY, False),  # a weekend
        (7 * DAY, 20 * DAY, False),
        (7 * DAY, 30 * DAY, True),
    ],
)
def test_silence_is_measured_against_the_sources_habit(robot, every, quiet_for, silent):
    robot.add("https://paper.example/feed.xml")
    robot.sql(
        """INSERT INTO items (source_id, title, summary, text_status, collected_at)
           SELECT 1, 'Report', '', 'failed', now() - %s - n * %s
           FROM generate_series(20, 0, -1) n""",
        quiet_for,
        every,
    )
    assert [(t.kind, t.alarms) for t in health.troubles(robot.db)] == [("silent", True)] * silent


def test_a_first_read_is_judged_by_its_newest_entry_in_whatever_order(robot):
    robot.add("https://paper.example/feed.xml")
    robot.sql(
        """INSERT INTO items (source_id, title, summary, text_status, collected_at, published_at)
           SELECT 1, 'Notice', '', 'failed', now(), now() - n * interval '1 day'
           FROM generate_series(0, 100) n"""
    )
    assert health.troubles(robot.db) == []
    robot.sql("UPDATE items SET published_at = published_at - interval '1 year'")
    assert [(t.kind, t.alarms) for t in health.troubles(robot.db)] == [("silent", False)]


def test_a_run_under_way_is_no_problem_and_a_killed_one_is(robot, site):
    site["/feed.xml"] = Reply(delay=60)
    robot.add(site.url("/feed.xml"))
    crawl = robot.start_crawl()
    wait_until(lambda: site.visits_to("/feed.xml"))
    assert (status(robot).last_run.ending, status(robot).ok) == ("under way", True)
    crawl.kill()
    crawl.communicate()
    assert "killed" in wait_until(lambda: status(robot).problems)[0]
