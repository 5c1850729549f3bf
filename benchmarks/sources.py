"""Importing 10,000 sources, against the same command given one source."""

import time
from functools import partial
from pathlib import Path

from aubebot.reading.lists import opml
from benchmarks._installation import installation
from benchmarks._meter import cpu_seconds, server_pid
from tests.support.robot import Robot

COUNT = 10_000


def measure(robot: Robot, name: str, data: bytes, expected: str) -> float:
    def run() -> None:
        nonlocal took
        began = time.monotonic()
        assert expected in robot.cli("sources", "import", "list").stdout
        took = time.monotonic() - began

    took = 0.0
    (robot.folder / "list").write_bytes(data)
    command, server = cpu_seconds(run, server_pid(robot.db))
    print(
        f"{name}: {took:.2f} s; CPU {command:.2f} s, and {server:.2f} s in PostgreSQL", flush=True
    )
    return took


def main(shared: Path) -> None:
    feeds = [
        opml.Listed(f"https://news.paper{n}.example/feed.xml", f"Écho {n}", [f"tag {n % 20}"])
        for n in range(COUNT)
    ]
    lists = {
        "OPML": opml.write(feeds),
        "CSV": "\n".join(["url;name;tags", *(f"{u};{n};{t[0]}" for u, n, t in feeds)]).encode(),
        "plain list": "\n".join(feed.url for feed in feeds).encode(),
    }
    with installation() as robot:
        timed = partial(measure, robot)
        one = timed("one source", feeds[0].url.encode(), "1 added")
        for name, data in lists.items():
            robot.sql("TRUNCATE sources CASCADE")
            first = timed(name, data, f"{COUNT} added")
            again = timed("    again", data, f"{COUNT} already there")
            assert robot.column("SELECT count(*) FROM sources") == [COUNT]
            print(f"    {first / one:.1f} and {again / one:.1f} x one source")
