import pytest

from tests.support.content import publish
from tests.support.simulation import run_at
from tests.support.web import Reply, gaps, redirect, wait_until


def test_the_gap_runs_from_end_to_start_across_ports_and_redirects(robot, web, site):
    robot.set_policy(host_gap_seconds=0.3)
    web.latency = 0.2
    same_name = web.site(site.host)
    site["/old.xml"] = redirect(publish(same_name, long=1))
    robot.add(site.url("/old.xml"))
    robot.crawl()
    assert len(site.paths + same_name.paths) == 4
    assert min(gaps(web.visits)) >= 0.3


@pytest.mark.policy("aubebot")
def test_the_real_figures(robot, site):
    robot.env["AUBEBOT_POLICY"] = "aubebot"
    robot.add(publish(site, short=2))
    robot.crawl()
    robot.crawl()
    assert site.paths == ["/robots.txt", "/feed.xml", "/articles/2", "/articles/1"]
    assert min(gaps(site.visits)) >= 1.5


def test_a_longer_crawl_delay_wins_up_to_the_cap_and_across_runs(robot, web, clock):
    robot.set_policy(host_gap_seconds=1.5, max_crawl_delay_seconds=10, wait_seconds=60)
    for delay in (1, 7, 3600):
        site = web.site()
        site["/robots.txt"] = f"User-agent: *\nCrawl-delay: {delay}\n"
        robot.add(publish(site, long=1))
    run_at(robot, clock, [0, 0])
    for site, least in zip(web.sites, (1.5, 7, 10), strict=True):
        assert site.paths == ["/robots.txt", "/feed.xml"] * 2
        assert min(gaps(site.visits)) >= least


def test_a_request_cut_off_by_a_kill_ends_when_the_next_run_begins(robot, site):
    robot.set_policy(host_gap_seconds=3)
    site["/robots.txt"] = Reply(delay=60)
    robot.add(publish(site, long=1))
    run = robot.start_crawl()
    wait_until(lambda: site.paths == ["/robots.txt"])
    run.kill()
    site["/robots.txt"] = Reply(status=500)
    robot.crawl()
    assert gaps(site.visits)[0] >= 3


def test_a_waiting_host_does_not_hold_up_the_others(robot, web, clock):
    robot.set_policy(host_gap_seconds=50, wait_seconds=60)
    for _ in range(3):
        robot.add(publish(web.site(), long=1))
    run_at(robot, clock, [0])
    paths = web.sites[0].all_paths
    assert (paths[0], paths[-1]) == ("/robots.txt", "/feed.xml")
    assert [visit.path for visit in web.visits] == [path for path in paths for _ in range(3)]
