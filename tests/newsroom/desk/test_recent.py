import threading
from datetime import UTC, datetime, timedelta

import pytest

from aubebot.common.config import Config
from aubebot.newsroom.desk.recent import Recent, Result


def test_a_slow_result_does_not_hold_up_the_page(robot):
    recent, go = Recent(Config.read(robot.env), first_seconds=0), threading.Event()
    assert recent.get("key", lambda db: go.wait(60) and "first") is None
    go.set()
    while not (result := recent.get("key", lambda db: "second")):
        pass
    assert result.value in ("first", "second")


def test_a_failure_is_shown_once_and_tried_again(robot):
    recent = Recent(Config.read(robot.env), first_seconds=60)
    with pytest.raises(ZeroDivisionError):
        recent.get("key", lambda db: 1 / 0)
    assert recent.get("key", lambda db: 1).value == 1


def test_a_result_that_is_too_old_is_not_given_while_the_next_is_made(robot):
    recent, go = Recent(Config.read(robot.env), first_seconds=0), threading.Event()
    recent._last["key"] = Result("yesterday's", datetime.now(UTC) - timedelta(days=1), 0)
    assert recent.get("key", lambda db: go.wait(60)).value == "yesterday's"
    assert recent.get("key", lambda db: go.wait(60), timedelta(minutes=1)) is None
    go.set()
