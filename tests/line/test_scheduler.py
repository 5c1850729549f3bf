from types import SimpleNamespace as Stub

from aubebot.line.errand import Errand
from aubebot.line.scheduler import Scheduler


def test_a_hold_that_ends_while_the_scheduler_looks_lets_its_request_go():
    """The clock moves at each reading, and gives out if the scheduler goes round in circles."""
    clock, holds = iter(range(100)), [0]
    run = Stub(
        now=lambda: next(clock),
        is_over=lambda: False,
        waits_for=lambda moment: True,
        deadline=900,
        service_seconds=0.1,
        pace=Stub(gap=lambda host: 0, ready_at=lambda host, paced: 0),
    )
    # Free when it is queued at 0, and then held until just after the scheduler's reading of 1.
    quota = Stub(ready_at=lambda request: holds.pop() if holds else 1.5)
    engine = Stub(downloader=Stub(middleware=Stub(middlewares=[quota])), scraper=Stub(slot=None))
    scheduler = Scheduler(Stub(aubebot_run=run, engine=engine))
    request = Errand(kind="page").request("http://paper.test/")
    scheduler.enqueue_request(request)
    assert scheduler.next_request() is request
