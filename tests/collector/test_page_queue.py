from collections import Counter
from types import SimpleNamespace as Stub

from aubebot.collector.page_queue import PageQueue
from tests.support import collected


def waiting(db, count):
    """A source with so many pages waiting, page 0 being the newest."""
    source = collected.source(db)
    for number in range(count):
        page = f"https://paper.test/{source}/{number}"
        collected.item(db, "Report", source, hours_ago=number + 1, page_url=page)
    return source


def queue_of(robot, used=(), unread=(), time=0, **policy):
    robot.set_policy(**policy)
    clock = Stub(now=lambda: time, started_at=0, deadline=840)
    return PageQueue(robot.db, robot.policy, clock, lambda: list(used), unread)


def offers(queue, line_is_idle=False):
    return list(iter(lambda: queue.next_page(line_is_idle), None))


def pages(queue, **options):
    return [page.url.removeprefix("https://paper.test/") for page, *_ in offers(queue, **options)]


def test_each_source_gets_its_newest_page_before_any_gets_a_second(robot):
    waiting(robot.db, 9), waiting(robot.db, 2)
    queue = queue_of(robot, pages_per_source=3)
    assert pages(queue) == ["1/0", "2/0", "1/1", "2/1", "1/2"]


def test_slots_used_by_an_earlier_run_count(robot):
    waiting(robot.db, 9), waiting(robot.db, 9)
    assert pages(queue_of(robot, used=[1, 1], pages_total=4)) == ["2/0", "2/1"]


def test_room_is_kept_for_unread_feeds_until_the_line_is_idle(robot):
    waiting(robot.db, 9)
    queue = queue_of(robot, unread=range(100, 110), pages_total=25)
    assert pages(queue) == ["1/0", "1/1"]  # a third would need more than 30 free slots
    assert pages(queue, line_is_idle=True) == ["1/2", "1/3", "1/4"]


def test_no_room_is_kept_late_in_the_run(robot):
    waiting(robot.db, 9)
    assert len(pages(queue_of(robot, unread=range(100, 200), time=421))) == 5


def test_a_slot_that_was_not_used_is_offered_again(robot):
    waiting(robot.db, 9)
    queue = queue_of(robot, pages_total=2)
    (_, first, _), _ = offers(queue)
    first.returned = True
    assert Counter(slot.source_id for _, slot, _ in offers(queue)) == {1: 1}
