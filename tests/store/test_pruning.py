import math
import time
from dataclasses import replace

from aubebot.store import pruning, robots

DAY = 86400


def record(robot, days_ago, host="a.example", parent=None, robots_id=None):
    return robot.column(
        """INSERT INTO requests (run_id, kind, method, url, host, headers, parent_id, robots_id,
                                 started_at)
           VALUES (1, 'page', 'GET', '', %s, '{}', %s, %s, now() - make_interval(days => %s))
           RETURNING id""",
        *(host, parent, robots_id, days_ago),
    )[0]


def ledger(robot):
    return robot.column("SELECT id FROM requests ORDER BY id")


def test_old_rows_go_with_the_rules_that_only_they_obeyed(robot):
    old, recent = (robots.text_id(robot.db, text) for text in (b"# old", b"# recent"))
    record(robot, 91, robots_id=old)
    kept = [record(robot, 89, robots_id=recent), record(robot, 0)]
    now = time.time()
    assert pruning.prune(robot.db, replace(robot.policy, ledger_seconds=math.inf), now) == 0
    assert robot.sql("TABLE ledger_start") == []
    assert pruning.prune(robot.db, robot.policy, now) == 1
    assert (ledger(robot), robot.column("SELECT id FROM robots_texts")) == (kept, [recent])
    (start,) = robot.column("SELECT complete_since FROM ledger_start")
    assert abs(start.timestamp() - (now - 90 * DAY)) < 1


def test_what_a_promise_rests_on_stays(robot):
    record(robot, 100, "paused.example")
    lifted = record(robot, 100)
    first_hop = record(robot, 100)
    waiting_hop = record(robot, 100, parent=first_hop)
    refusal, feed_hop = record(robot, 100), record(robot, 100)
    pause, last = record(robot, 100, "paused.example"), record(robot, 100)
    robot.add("http://127.0.0.1:1/feed")
    robot.sql("UPDATE sources SET resume = jsonb_build_object('parent_id', %s::int)", feed_hop)
    robot.sql("INSERT INTO pages (url, state, parent_id) VALUES ('a', 'waiting', %s)", waiting_hop)
    robot.sql("INSERT INTO pages (url, state, parent_id) VALUES ('b', 'page', %s)", lifted)
    robot.sql("INSERT INTO hosts (name, paused_until) VALUES ('paused.example', now() + '1 day')")
    robot.sql(
        """INSERT INTO closures (source_id, request_id, urls, reason, closed_at, lifted_at)
           VALUES (1, %s, '{}', '', now(), NULL), (1, %s, '{}', '', now(), now())""",
        *(refusal, lifted),
    )
    assert pruning.prune(robot.db, robot.policy, time.time()) == 2
    assert ledger(robot) == [first_hop, waiting_hop, refusal, feed_hop, pause, last]
    assert len(robot.sql("TABLE pages")) == 2


def test_a_site_check_stays_for_its_interval(robot):
    _, recent, last = record(robot, 8), record(robot, 6), record(robot, 0)
    robot.sql("UPDATE requests SET kind = 'site', finished_at = started_at")
    pruning.prune(robot.db, replace(robot.policy, ledger_seconds=DAY), time.time())
    assert ledger(robot) == [recent, last]
