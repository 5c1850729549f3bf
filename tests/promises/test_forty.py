import random

import pytest

from tests.support.content import LONG_TEXT, entry, feed
from tests.support.web import Reply


@pytest.mark.policy("aubebot")
def test_the_newest_forty_by_date_or_the_first_without_dates(robot, site):
    numbers = random.Random(40).sample(range(1, 56), 55)
    site["/dated.xml"] = feed(entry(n, text=LONG_TEXT) for n in numbers)
    site["/undated.xml"] = feed(entry(n, text=LONG_TEXT, dated=False) for n in numbers)
    robot.add(site.url("/dated.xml"), site.url("/undated.xml"))
    robot.crawl()
    for source, kept in ((robot.source(0), range(16, 56)), (robot.source(1), numbers[:40])):
        titles = robot.column("SELECT title FROM items WHERE source_id = %s", source.id)
        assert sorted(titles) == sorted(f"Report {n}" for n in kept)


def numbers_stored(robot):
    return {int(item.title.split()[1]) for item in robot.items()}


@pytest.mark.policy("aubebot")
@pytest.mark.parametrize("has_etag", [True, False])
def test_a_burst_is_taken_by_later_reads_of_an_unchanged_feed(robot, site, has_etag):
    def show(numbers):
        etag = f'"{len(numbers)}"'
        whole = feed(
            (entry(n, text=LONG_TEXT) for n in numbers), **{"ETag": etag} if has_etag else {}
        )
        unchanged = Reply(status=304)
        site["/feed.xml"] = lambda v: unchanged if v.headers.get("if-none-match") == etag else whole

    robot.add(site.url("/feed.xml"))
    show(range(1, 51))
    robot.crawl()
    show(range(1, 151))
    for newest_missing in (110, 70, 50):
        robot.crawl()
        assert numbers_stored(robot) == {*range(11, 51), *range(newest_missing + 1, 151)}
    sent = [visit.headers.get("if-none-match") for visit in site.visits_to("/feed.xml")]
    assert sent == ([None, '"50"', '"150"', '"150"'] if has_etag else [None] * 4)
    assert {item.body for item in robot.items()} == {LONG_TEXT}
    robot.cli("audit")
