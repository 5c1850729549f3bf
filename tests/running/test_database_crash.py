"""What a promise rests on is on the disk by the time that it can be read."""

import os
import signal
from contextlib import suppress

import pytest

from aubebot.store.admin.cluster import Cluster
from tests.support.content import publish
from tests.support.robot import Robot
from tests.support.web import Reply, wait_until

# The path, its answer, and a query that has a row once the robot has taken note.
PROMISED = {
    "Retry-After": (
        "/feed.xml",
        Reply(status=429, headers={"Retry-After": "3600"}),
        "SELECT FROM hosts WHERE paused_until > now() + interval '50 minutes' AND pause_asked",
    ),
    "Crawl-delay": (
        "/robots.txt",
        Reply("User-agent: *\nCrawl-delay: 10\n"),
        "SELECT FROM hosts WHERE crawl_delays <> '{}'",
    ),
    "410": ("/feed.xml", Reply(status=410), "SELECT FROM sources WHERE state = 'closed'"),
}


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crash")
    robot = Robot(folder, "")
    robot.set_policy(wait_seconds=60, feed_interval_seconds=50, max_backoff_seconds=50)
    yield robot
    robot.close()
    Cluster(folder / "home").stop()


@pytest.mark.parametrize(("path", "reply", "noted"), PROMISED.values(), ids=PROMISED)
def test_a_crash_just_after_an_answer_forgets_nothing_promised(robot, site, path, reply, noted):
    robot.sql("TRUNCATE sources, hosts CASCADE")
    # A source on the same host that falls due later keeps the run open, and sends nothing more.
    robot.add(publish(site, long=1), site.url("/later.xml"))
    robot.sql(
        "UPDATE sources SET last_read_at = now(), last_tried_at = now() WHERE url LIKE '%later.xml'"
    )
    site[path] = reply
    # Left alone, this process would write the commits that did not wait within 0.6 s.
    [wal_writer] = wait_until(
        lambda: robot.column("SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'")
    )
    os.kill(wal_writer, signal.SIGSTOP)
    try:
        run = robot.start_crawl()
        wait_until(lambda: robot.db.execute(noted).rowcount)
    finally:
        os.kill(wal_writer, signal.SIGKILL)  # the server drops its memory, and recovers from disk
    run.communicate(timeout=60)
    robot.db.close()

    def recovered():
        with suppress(Exception):
            return robot.sql("SELECT 1")

    wait_until(recovered)
    assert robot.db.execute(noted).rowcount == 1
