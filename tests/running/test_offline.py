"""Our own outage counts against no publisher, and reading starts again when it ends."""

import pytest

from tests.support.content import pages_asked, publish
from tests.support.simulation import run_at
from tests.support.web import Reply

HOURS_OF_RUNS = [900 * run for run in (1, 2, 3, 4, 8, 12, 16)]


@pytest.fixture
def start(robot, clock):
    robot.env["AUBEBOT_POLICY"] = "aubebot"
    return clock.now()


def papers(robot, web, count):
    names = {f"paper{number}.test": web.site() for number in range(count)}
    robot.resolve({name: site.host for name, site in names.items()})
    robot.add(*(publish(site, short=6).replace(site.host, name) for name, site in names.items()))


def resolver_down(robot, web):
    robot.env["TEST_DNS_DOWN"] = "yes"
    return lambda: robot.env.pop("TEST_DNS_DOWN")


def no_name_is_found(robot, web):
    names = robot.env["TEST_HOST_NAMES"]
    robot.resolve({})
    return lambda: robot.env.update(TEST_HOST_NAMES=names)


def connections_are_dropped(robot, web):
    for site in web.sites:
        site["/robots.txt"] = Reply(raw=b"")
    return lambda: [site.routes.pop("/robots.txt") for site in web.sites]


@pytest.mark.parametrize(
    ("outage", "sources"),
    [(resolver_down, 1), (no_name_is_found, 3), (connections_are_dropped, 3)],
)
def test_four_hours_offline(robot, web, clock, start, outage, sources):
    papers(robot, web, sources)
    run_at(robot, clock, [start])
    before = robot.sql("TABLE sources ORDER BY id")
    mend = outage(robot, web)
    run_at(robot, clock, [start + seconds for seconds in HOURS_OF_RUNS], says="We are offline")
    assert robot.sql("TABLE sources ORDER BY id") == before
    assert "was offline: our own link" in robot.cli("status", "--check", code=1).stdout

    mend()
    web.forget()
    run_at(robot, clock, [start + HOURS_OF_RUNS[-1] + 900])
    assert all("/feed.xml" in site.paths and pages_asked(site) == [1] for site in web.sites)
    assert "offline" not in robot.cli("status").stdout


def test_hosts_that_go_down_while_another_answers_are_the_publishers_trouble(
    robot, web, clock, start
):
    papers(robot, web, 4)
    run_at(robot, clock, [start])
    for site in web.sites[:3]:
        site["/robots.txt"] = Reply(raw=b"")
    run_at(robot, clock, [start + 900])
    errors = robot.column("SELECT last_error IS NOT NULL FROM sources ORDER BY id")
    assert errors == [True, True, True, False]


def test_timeouts_in_an_outage_make_no_host_slow(robot, web):
    papers(robot, web, 4)
    robot.crawl()
    costs = "SELECT request_seconds, timeouts FROM hosts ORDER BY name"
    before = robot.sql(costs), robot.sql("TABLE sources ORDER BY id")
    robot.set_policy(request_seconds=0.3)
    for site in web.sites:
        site["/robots.txt"] = Reply(delay=60)
    assert "We are offline" in robot.crawl().stderr
    assert (robot.sql(costs), robot.sql("TABLE sources ORDER BY id")) == before
