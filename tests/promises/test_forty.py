import random

import pytest

from tests.support.content import LONG_TEXT, entry, feed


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
