"""The quota goes to what editors need, and a run groups its own items."""

import pytest

from aubebot.store import stories
from tests.support.content import article, entry, feed, pages_asked
from tests.support.web import Reply, wait_until

FILLERS = {
    1: "Bakers count the cost of butter",
    2: "Night trains return to the valley",
    3: "Choir wins a prize abroad",
    4: "Library lends telescopes",
}
REPORTS = (
    "Tidal turbine off Brest sets an output record",
    "Brest tidal turbine breaks its output record in a storm",
    "Record output for the tidal turbine near Brest, says its owner",
    "Output record falls to Brest's tidal turbine",
)


def paper(robot, web, titles):
    """`titles` is by the entry's number, and the highest is the newest."""
    site = web.site()
    site.routes = {f"/articles/{number}": article() for number in titles}
    site["/feed.xml"] = feed(entry(n, title=t, text=f"{t}.") for n, t in titles.items())
    robot.add(site.url("/feed.xml"))
    return site


def own_fillers(place):
    """Newer than entry 1, and like nothing in another paper."""
    return {number: f"{'bdgkmp'[place] * 3}o{'rstv'[number - 2] * 4}" for number in (2, 3, 4)}


def titles_read(robot):
    return robot.column(
        "SELECT title FROM items JOIN requests USING (url) WHERE kind = 'page' ORDER BY requests.id"
    )


def test_matches_in_the_last_feed_go_before_the_rounds_of_the_first(robot, web):
    robot.set_policy(pages_total=3)
    robot.cli("watch", "add", "tides", "marémotrice")
    others = [paper(robot, web, FILLERS) for _ in range(3)]
    wire = paper(robot, web, FILLERS | {n: f"Usine maremotrice, acte {n}" for n in (1, 2, 3)})
    robot.crawl()
    assert pages_asked(wire) == [3, 2, 1]
    assert not any(map(pages_asked, others))


def test_a_request_then_a_match_then_a_story_then_the_rounds(robot, web):
    robot.env["AUBEBOT_STORIES"] = "on"
    robot.set_policy(pages_total=0)
    robot.cli("watch", "add", "stars", "telescopes")
    for place, title in enumerate([*REPORTS[:2], FILLERS[4], FILLERS[1]]):
        site = paper(robot, web, {1: title} | own_fillers(place))
    robot.crawl()
    robot.set_policy(pages_total=1)
    robot.cli("request", site.url("/articles/1"))
    for _ in range(5):
        robot.crawl()
    first, second, *story, last = titles_read(robot)
    assert (first, second, set(story)) == (FILLERS[1], FILLERS[4], set(REPORTS[:2]))
    assert last.islower()


@pytest.mark.parametrize(("reports", "texts"), [(REPORTS, 3), (REPORTS[:1] * 4, 1)])
def test_a_story_gets_three_texts_and_a_wire_one(robot, web, reports, texts):
    robot.env["AUBEBOT_STORIES"] = "on"
    robot.set_policy(pages_total=0)
    for place, title in enumerate(reports):
        paper(robot, web, {1: title} | own_fillers(place))
    robot.crawl()
    robot.set_policy(pages_total=4)
    robot.crawl()
    robot.crawl()
    assert sum(title in reports for title in titles_read(robot)) == texts


def test_a_watch_that_matches_everything_in_a_wire_starves_no_small_source(robot, web):
    robot.set_policy(pages_total=5)
    robot.cli("watch", "add", "all", "bulletin")
    paper(robot, web, {number: f"Bulletin {number}" for number in range(1, 41)})
    small = paper(robot, web, {1: FILLERS[1]})
    for _ in range(5):
        robot.crawl()
    assert pages_asked(small) == [1]


@pytest.mark.parametrize(("setting", "count"), [("on", 1), ("", 1), ("off", 0)])
def test_a_run_groups_its_new_items_unless_told_not_to(robot, web, setting, count):
    robot.env["AUBEBOT_STORIES"] = setting
    for title in REPORTS[:2]:
        paper(robot, web, {1: title})
    robot.crawl()
    counts = robot.sql("SELECT count(DISTINCT story_id) AS stories, count(story_id) FROM items")
    assert counts == [(count, 2 * count)]


def test_a_failure_to_group_fails_no_crawl_and_the_next_run_catches_up(robot, web):
    robot.env["AUBEBOT_STORIES"] = "on"
    site = paper(robot, web, {1: REPORTS[0]})
    robot.sql("ALTER TABLE items ADD CONSTRAINT no_story CHECK (story_id IS NULL)")
    assert "left for the next run to group" in robot.crawl().stderr
    assert robot.statuses() == ["page"]
    robot.sql("ALTER TABLE items DROP CONSTRAINT no_story")
    site["/feed.xml"] = Reply(status=304)
    robot.crawl()
    assert robot.items()[0].story_id


def test_grouping_holds_neither_the_line_nor_a_run_that_is_told_to_end(robot, web):
    robot.env["AUBEBOT_STORIES"] = "on"
    site = paper(robot, web, {1: REPORTS[0]})
    with stories.turn(robot.db):  # as the desk has it, while it groups
        first = robot.start_crawl()
        wait_until(lambda: any(robot.column("SELECT finished_at FROM runs")))
        robot.env["AUBEBOT_STORIES"] = "off"
        robot.crawl()
        assert (site.paths.count("/feed.xml"), first.poll()) == (2, None)
        first.terminate()
        assert first.wait(60) == 0
