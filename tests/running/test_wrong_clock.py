"""Nothing is destroyed on the word of one run's clock."""

import pytest

from tests.support.content import pages_asked, publish
from tests.support.simulation import run_at
from tests.support.web import Reply

DAY = 86400


@pytest.fixture
def paused(robot, web, site):
    """A host that asks for five days' rest, beside `site`, whose pages take five runs."""
    robot.env["AUBEBOT_POLICY"] = str(robot.folder / "slow.toml")
    (robot.folder / "slow.toml").write_text(
        f'extends = "aubebot"\npages_per_source = 1\ntext_seconds = {2 * DAY}'
    )
    paused = web.site()
    paused["/feed.xml"] = Reply(status=429, headers={"Retry-After": 5 * DAY})
    robot.add(publish(site, short=5), paused.url("/feed.xml"))
    return paused


@pytest.mark.parametrize(("earlier_runs", "days"), [(1, 100), (3, 100), (2, 6), (1, -100)])
def test_one_run_with_a_wrong_clock(robot, site, paused, clock, earlier_runs, days):
    run_at(robot, clock, [clock.now() + 910 * run for run in range(earlier_runs)])
    visits, ledger = len(paused.visits), robot.column("SELECT id FROM requests")
    clock.jump(days * DAY)
    run_at(robot, clock, [0], says=None)
    clock.jump(-days * DAY)
    run_at(robot, clock, [clock.now() + 1000 * run for run in range(1, 7)], says=None)
    assert len(paused.visits) == visits
    assert set(ledger) < set(robot.column("SELECT id FROM requests"))
    assert pages_asked(site) == [5, 4, 3, 2, 1]
    assert all(item.body for item in robot.items())


def test_the_second_run_after_a_long_break_believes_the_clock(robot, site, paused, clock):
    run_at(robot, clock, [0])
    ledger = robot.column("SELECT id FROM requests")
    paused.visits.clear()
    run_at(robot, clock, [clock.now() + 100 * DAY + 910 * run for run in range(2)])
    assert "/feed.xml" in paused.paths
    assert (pages_asked(site), robot.statuses()[:4]) == ([5], ["expired"] * 4)
    assert not set(ledger) & set(robot.column("SELECT id FROM requests"))
