"""A fresh installation on a PostgreSQL with its real durability."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support.robot import Robot
from tests.support.server import temporary_server


@contextmanager
def installation(base: str = "aubebot") -> Iterator[Robot]:
    with temporary_server(durable=True) as server, tempfile.TemporaryDirectory() as folder:
        robot = Robot(Path(folder), server.new_database(), base)
        try:
            yield robot
        finally:
            robot.close()
