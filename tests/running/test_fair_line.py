"""Under load, in simulated time. benchmarks/overload.py has the same cases at full size."""

from tests.support.content import pages_asked, publish
from tests.support.simulation import run_at, slow_down


def tenth_of_the_times(robot, **values):
    times = {"host_gap_seconds": 1.5, "feed_interval_seconds": 90, "quota_window_seconds": 90}
    robot.set_policy(**times | {"run_seconds": 84, "wait_seconds": 6, "tdm": "page"} | values)


def test_pages_get_their_quota_when_a_run_cannot_read_every_feed(robot, web, clock):
    tenth_of_the_times(robot, pages_total=5)
    robot.add(*(publish(web.site(), short=2) for _ in range(45)))
    for site in web.sites:
        slow_down(site, clock, 2.5)
    start = clock.now()
    run_at(robot, clock, [start])
    asked = next(item for item in robot.items() if item.text_status == "pending")
    robot.cli("request", asked.id)
    run_at(robot, clock, [start + 100])
    assert robot.column("SELECT text_status FROM items WHERE id = %s", asked.id) == ["page"]
    assert not all("/feed.xml" in site.paths for site in web.sites)
    run_at(robot, clock, [start + 200, start + 300])
    assert sum(len(pages_asked(site)) for site in web.sites) == 20


def test_slow_hosts_take_turns_behind_the_others_and_are_named(robot, web, clock):
    tenth_of_the_times(robot)
    robot.add(*(publish(web.site(), long=1) for _ in range(16)))
    slow = web.sites[::2]
    for site in slow:
        slow_down(site, clock, 12)
    start = clock.now()
    run_at(robot, clock, [start + 100 * run for run in range(3)])
    for run in (3, 4):
        seen = len(web.visits)
        run_at(robot, clock, [start + 100 * run])
        read = {visit.host for visit in web.visits[seen:] if visit.path == "/feed.xml"}
        assert read > {site.host for site in web.sites[1::2]}
    assert all("/feed.xml" in site.paths for site in slow)
    hosts = robot.json("status")["hosts"]
    assert {(host["host"], host["kind"]) for host in hosts} == {(s.host, "slow") for s in slow}
    assert f"{slow[0].host}: a request takes 12 s" in robot.cli("status").stdout


def test_a_host_with_more_feeds_than_its_crawl_delay_lets_through_is_named(robot, web, clock):
    robot.env["AUBEBOT_POLICY"] = "aubebot"
    crowded, roomy = web.site(), web.site()
    for site, feeds in ((crowded, 300), (roomy, 20)):
        site["/robots.txt"] = "User-agent: *\nCrawl-delay: 10"
        robot.add(*(publish(site, path=f"/{number}.xml") for number in range(feeds)))
    run_at(robot, clock, [0])
    status = robot.cli("status").stdout
    assert f"{crowded.host}: 300 feeds with 10 s between requests" in status
    assert [host["host"] for host in robot.json("status")["hosts"]] == [crowded.host]
