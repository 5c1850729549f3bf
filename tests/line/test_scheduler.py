import math
from types import SimpleNamespace as Stub

import pytest

from aubebot.line.fetch import Fetch, Kind, Timing
from aubebot.line.scheduler import Scheduler


class Bench:
    """A scheduler with a clock that the test moves, and the middlewares that it gives."""

    def __init__(self, *middlewares, now=None):
        self.time, self.free_at = 0, {}
        clock = Stub(now=now or (lambda: self.time), deadline=math.inf)
        clock.waits_for = lambda moment: moment <= self.time + 60
        event = Stub(set=lambda: None)
        run = Stub(
            clock=clock,
            stats=None,
            costs=Stub(is_slow=lambda host: False),
            is_over=lambda: False,
            wire=Stub(service_seconds=0.1, settled=event, progress=event),
            pace=Stub(gap=lambda host: 0, ready_at=lambda host, paced: self.free_at.get(host, 0)),
        )
        downloader = Stub(middleware=Stub(middlewares=middlewares), active=set())
        engine = Stub(downloader=downloader, scraper=Stub(slot=None))
        self.scheduler = Scheduler(Stub(aubebot_run=run, engine=engine))

    def add(self, host, **timing):
        request = request_to(host, **timing)
        self.scheduler.enqueue_request(request)
        return request

    def leaving(self):
        return list(iter(self.scheduler.next_request, None))


def request_to(host, **timing):
    return Fetch(kind=Kind.FEED, timing=Timing(**timing)).request(f"http://{host}.test/")


@pytest.fixture(autouse=True)
def no_alarm(monkeypatch):
    monkeypatch.setattr(Scheduler, "_set_alarm", lambda self, when: None)


def test_requests_go_by_rank_and_a_host_in_its_gap_blocks_nobody():
    bench = Bench()
    bench.free_at["slow.test"] = 5
    last, waiting, first = bench.add("a", rank=3), bench.add("slow"), bench.add("b", rank=2)
    assert bench.leaving() == [first, last]
    bench.time = 5
    assert bench.leaving() == [waiting]
    assert bench.scheduler.is_idle()


def test_a_request_waits_for_its_prerequisite_which_is_sent_once():
    robots, answered = request_to("a"), []
    bench = Bench(Stub(prerequisite=lambda r: None if answered or r is robots else robots))
    feeds = [bench.add("a"), bench.add("a")]
    assert (bench.leaving(), bench.scheduler.is_idle()) == ([robots], False)
    answered.append(robots)
    bench.scheduler.answered(robots)
    assert bench.leaving() == feeds


def test_a_request_that_will_be_stopped_waits_for_nothing():
    bench = Bench(Stub(forbids=lambda request: "banned" in request.url))
    bench.free_at = {"banned.test": 30, "paused.test": 3600, "near.test": 30}
    banned, paused, _ = map(bench.add, ("banned", "paused", "near"))
    assert bench.leaving() == [banned, paused]


def test_work_that_is_not_due_soon_keeps_no_run_alive():
    bench = Bench()
    bench.add("a", not_before=61)
    assert (bench.leaving(), bench.scheduler.is_idle()) == ([], True)


def test_a_hold_that_ends_while_the_scheduler_looks_lets_its_request_go():
    """The clock moves at each reading, and gives out if the scheduler goes round in circles."""
    clock, holds = iter(range(100)), [0]
    # Free when it is queued at 0, and then held until just after the scheduler's reading of 1.
    quota = Stub(ready_at=lambda request: holds.pop() if holds else 1.5)
    bench = Bench(quota, now=lambda: next(clock))
    request = bench.add("paper")
    assert bench.scheduler.next_request() is request
