import random

import pytest

from tests.support.content import feed, publish
from tests.support.simulation import run_at, slow_down
from tests.support.web import Reply, gaps, wait_until


@pytest.mark.policy("aubebot")
def test_a_day_of_cron_with_jitter_skips_no_cycle_and_shortens_none(robot, web, clock):
    robot.env["AUBEBOT_POLICY"] = "aubebot"

    def slowly(visit):
        clock.jump(0.3)
        return feed()

    feeds = [(site, f"/{n}.xml") for site in (web.site(), web.site()) for n in range(2)]
    for site, path in feeds:
        site[path] = slowly
        robot.add(site.url(path))
    jitter, midnight = random.Random(15), clock.now()
    run_at(robot, clock, [midnight + 900 * tick + jitter.uniform(0, 5) for tick in range(96)])
    for site, path in feeds:
        assert len(site.visits_to(path)) >= 95
        assert min(gaps(site.visits_to(path))) >= 900
        assert min(gaps(site.visits)) >= 1.5


@pytest.mark.policy("aubebot")
def test_a_publisher_can_lengthen_the_interval_to_an_hour_and_never_shorten_it(robot, site, clock):
    robot.env["AUBEBOT_POLICY"] = "aubebot"
    waits = {"/none.xml": 900, "/age.xml": 1700, "/ttl.xml": 2400, "/week.xml": 3600}
    site["/none.xml"] = feed(channel="<ttl>1</ttl>", Cache_Control="max-age=5")
    site["/age.xml"] = feed(Cache_Control="public, max-age=1700")
    site["/ttl.xml"] = feed(channel="<ttl>40</ttl>")
    site["/week.xml"] = feed(Cache_Control="max-age=604800")
    robot.add(*map(site.url, waits))
    run_at(robot, clock, [clock.now() + 300 * tick for tick in range(14)])
    for path, wait in waits.items():
        assert wait <= gaps(site.visits_to(path))[0] < wait + 330


def test_a_read_cut_off_by_a_kill_still_counts(robot, site):
    robot.set_policy(feed_interval_seconds=900)
    site["/feed.xml"] = Reply(delay=60)
    robot.add(site.url("/feed.xml"))
    run = robot.start_crawl()
    wait_until(lambda: "/feed.xml" in site.paths)
    run.kill()
    robot.crawl()
    assert site.paths == ["/robots.txt", "/feed.xml"]


def test_work_that_a_run_did_not_reach_comes_first_next_time(robot, site, clock):
    robot.set_policy(host_gap_seconds=20, wait_seconds=60, run_seconds=70, tdm="page")
    robot.add(*(publish(site, long=1, path=f"/{n}.xml") for n in range(5)))
    run_at(robot, clock, [0, clock.now() + 900])
    read = [path for path in site.paths if path != "/robots.txt"]
    assert read == ["/0.xml", "/1.xml", "/2.xml", "/3.xml", "/4.xml", "/0.xml"]


def test_more_new_sources_than_a_run_can_read_are_all_read_in_the_end(robot, web, clock):
    robot.set_policy(run_seconds=200, host_gap_seconds=1.5, feed_interval_seconds=900)
    for _ in range(30):
        site = web.site()
        site["/feed.xml"] = feed()
        slow_down(site, clock, 7)
        robot.add(site.url("/feed.xml"))
    run_at(robot, clock, [clock.now() + 900 * tick for tick in range(5)])
    assert all("/feed.xml" in site.paths for site in web.sites)
