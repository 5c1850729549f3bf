"""A run ends in its time, and one that cannot is reported by the next."""

import signal

import psycopg
import pytest

from tests.support.content import feed, publish
from tests.support.web import Reply, wait_until


@pytest.fixture
def shell(robot):
    """A session that commits nothing, as in `db shell` after BEGIN."""
    with psycopg.connect(robot.env["AUBEBOT_DATABASE_URL"], application_name="psql") as session:
        yield session


@pytest.mark.parametrize(
    "statement",
    ["UPDATE sources SET name = 'Gazette'", "LOCK sources", "LOCK items", "LOCK migrations"],
)
def test_a_transaction_left_open_is_named_and_costs_nothing(robot, site, shell, statement):
    robot.set_policy(run_seconds=6, request_seconds=2)
    robot.add(publish(site, long=2))
    shell.execute(statement)
    log = robot.crawl(code=1).stderr
    assert "a transaction that was left open" in log
    assert "psql" in log
    shell.rollback()
    robot.set_policy(run_seconds=840, request_seconds=30)
    robot.crawl()
    assert robot.statuses() == ["feed", "feed"]


def test_a_run_that_finds_the_line_stuck_says_so(robot, site):
    robot.add(publish(site, long=1))
    site["/feed.xml"] = Reply(feed().body, delay=60)
    frozen = robot.start_crawl()
    wait_until(lambda: "/feed.xml" in site.paths)
    frozen.send_signal(signal.SIGSTOP)
    assert "stuck" not in robot.crawl().stderr
    robot.sql("UPDATE runs SET ends_by = now() - interval '10 minutes'")
    log = robot.crawl(code=1).stderr
    assert f"process {frozen.pid}" in log
    assert "It is stuck: it should have ended 10 min ago" in log
    assert "The line is stuck" in robot.cli("status", "--check", code=1).stdout
