from dataclasses import fields, replace

from aubebot.collector import timetable
from aubebot.policy import load_policy
from aubebot.store.reads import Source
from aubebot.store.runs import RecentRuns
from tests.support.content import publish
from tests.support.web import Reply

POLICY = load_policy("aubebot")
NOW = 1e9
BLANK = Source(**dict.fromkeys(field.name for field in fields(Source)))


def sources(count):
    """Every tenth is busy."""
    common = {"failures": 0, "misses": 0, "hint_seconds": 0, "last_new_at": NOW}
    return [
        replace(
            BLANK,
            url=f"http://{n}.test/",
            last_read_at=NOW - n / 100,
            items_a_day=0 if n % 10 else 50,
            **common,
        )
        for n in range(count)
    ]


def test_within_capacity_sources_go_as_they_fall_due():
    table = timetable.plan(sources(1399), POLICY, RecentRuns(), NOW)
    assert 0.99 < table.load < 1
    assert all(rank == due for _, due, rank in table.slots)


def test_past_capacity_the_quiet_wait_longer_but_not_for_ever():
    table = timetable.plan(sources(10_000), POLICY, RecentRuns(), NOW)
    (first, due, busy), (last, _, quiet) = table.slots[0], table.slots[-1]
    assert (first.items_a_day, last.items_a_day) == (50, 0)
    assert busy == due < quiet <= NOW + 86400
    assert all(due <= NOW + 901 for _, due, _ in table.slots)


def test_hosts_that_keep_timing_out_get_a_tenth_of_a_run_and_take_turns(robot, web):
    robot.set_policy(request_seconds=0.5, run_seconds=16)
    for _ in range(5):
        web.site()["/robots.txt"] = Reply(delay=60)
        robot.add(publish(web.sites[-1], long=1))
    robot.crawl()
    web.forget()
    robot.crawl()
    first = {visit.host for visit in web.visits}
    assert 1 <= len(first) <= 3
    web.forget()
    robot.crawl()
    assert web.visits[0].host not in first
