import pytest

from tests.support.content import article, pages_asked, publish
from tests.support.simulation import run_at
from tests.support.web import Reply, redirect


def test_five_a_source_newest_first_and_the_rest_later_even_after_a_304(robot, site):
    robot.add(publish(site, short=8))
    site.routes["/feed.xml"].headers["ETag"] = '"1"'
    site["/articles/8"] = redirect("/elsewhere")
    site["/elsewhere"] = article()
    assert "5 read, 0 paid, 3 waiting" in robot.crawl().stderr
    assert pages_asked(site) == [8, 7, 6, 5, 4]
    site["/feed.xml"] = Reply(status=304)
    robot.crawl()
    assert pages_asked(site) == [8, 7, 6, 5, 4, 3, 2, 1]


def test_the_total_is_shared_in_rounds(robot, web):
    robot.set_policy(pages_total=12)
    for short in (5, 5, 5, 1, 5):
        robot.add(publish(web.site(), short=short))
    robot.crawl()
    assert sorted(len(pages_asked(site)) for site in web.sites) == [1, 2, 3, 3, 3]


def test_with_more_sources_than_pages_each_gets_its_turn(robot, web):
    robot.set_policy(pages_total=2)
    for _ in range(4):
        robot.add(publish(web.site(), short=3))
    robot.crawl()
    robot.crawl()
    assert [pages_asked(site) for site in web.sites] == [[3]] * 4


@pytest.mark.policy("aubebot")
def test_the_window_slides_across_runs(robot, web, clock):
    robot.env["AUBEBOT_POLICY"] = "aubebot"
    for _ in range(14):
        robot.add(publish(web.site(), short=6))
    start = clock.now()
    run_at(robot, clock, [start, start + 400, start + 880])

    def most_in_a_window(visits):
        times = [visit.start for visit in visits if visit.path.startswith("/articles/")]
        return max(sum(first <= time <= first + 900 for time in times) for first in times)

    assert most_in_a_window(web.visits) == 60
    assert max(most_in_a_window(site.visits) for site in web.sites) == 5
    assert robot.statuses() == ["page"] * 84


def test_a_page_expires_48_hours_after_collection(robot, site, clock):
    robot.set_policy(pages_per_source=1)
    robot.add(publish(site, short=3))
    run_at(robot, clock, [clock.now() + hours * 3600 for hours in (0, 47.9, 48.1)])
    assert (pages_asked(site), robot.statuses()) == ([3, 2], ["expired", "page", "page"])
