"""Praha-X's desk: a notice's facts, its bare date, and times in the policy's zone."""

from datetime import datetime
from types import SimpleNamespace
from zoneinfo import ZoneInfo

from tests.collector.test_notices import closure
from tests.reading.feeds.test_json_feed import board
from tests.support.desk import opener, running_desk, text_of
from tests.support.web import Reply


def test_a_notice_has_its_facts_and_a_day_without_an_hour(robot, site):
    robot.set_policy(extends="praha-x")
    robot.env["TZ"] = "America/Lima"  # the machine's, where Prague's midnight is the day before
    today = datetime.now(ZoneInfo("Europe/Prague")).date()
    day = f"{today.day} {today:%b %Y}"
    site["/board.json"] = Reply(board(closure(1) | {"vyvěšení": {"datum": str(today)}}))
    robot.resolve({})
    robot.add(site.url("/board.json"))
    robot.crawl()
    assert f"{today}  Uzavírka" in robot.cli("stories", "--hours", 48).stdout
    assert f"{today}  obec.test" in robot.cli("stories", "show", 1).stdout
    robot.sql("UPDATE items SET withdrawn_at = '2020-01-31 23:30Z'")

    with running_desk(robot) as desk:
        urlopen = opener(desk)

        def shown(path, selector="//main"):
            with urlopen(desk + path) as answer:
                return text_of(SimpleNamespace(text=answer.read().decode()), selector)

        for path in ("/?hours=72", "/stories/1", "/items/1", f"/search?since={today}"):
            assert shown(path, "(//main//time)[1]") == day, path
        facts = shown("/items/1")
    for fact in ("MHMP 1/2026", "Doprava", "Uzavírka Korunní.pdf", "18 Sep 2026"):
        assert fact in facts
    assert "Withdrawn: 1 Feb 2020" in facts
