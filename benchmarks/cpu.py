"""CPU seconds a cycle, PostgreSQL's included, beside reader, newsboat and Miniflux."""

from pathlib import Path

from benchmarks import _feeds
from benchmarks._installation import installation
from benchmarks._meter import cpu_seconds, server_pid
from benchmarks._peers import PEERS
from tests.support.robot import Robot
from tests.support.web import Web

PHASES = (("first read", 0), ("nothing changed", 0), ("two new entries", 1))


class AubeBot:
    name = "AubeBot"

    def __init__(self, robot: Robot, feeds: list[str]) -> None:
        self._robot = robot
        robot.set_policy(
            host_gap_seconds=1.5, feed_interval_seconds=0, pages_total=0, max_hint_seconds=0
        )
        robot.env["AUBEBOT_STORIES"] = "off"
        robot.resolve({})
        robot.add(*feeds)

    def before_read(self) -> None:
        """Nothing to do."""

    def read(self) -> None:
        self._robot.cli("crawl", "--quiet")

    def entries(self) -> int:
        return self._robot.column("SELECT count(*) FROM items")[0]


class WithGrouping(AubeBot):
    """As shipped. No peer groups, so the others are compared with AUBEBOT_STORIES=off."""

    name = "+ grouping"

    def __init__(self, robot: Robot, feeds: list[str]) -> None:
        super().__init__(robot, feeds)
        robot.env["AUBEBOT_STORIES"] = "on"

    def entries(self) -> int:
        return self._robot.column("SELECT count(story_id) FROM items")[0]


def compare(title: str, feeds: list[_feeds.Editions]) -> None:
    print(f"{title}\n{'':10}" + "".join(f"{name:>30}" for name, _ in PHASES) + "   entries stored")
    ours: list[float] = []
    for kind in (AubeBot, WithGrouping, *PEERS):
        if kind in PEERS and not kind.is_installed():
            print(f"{kind.name:10} is not installed")
            continue
        with Web() as web, installation() as robot:
            urls = [_feeds.serve(web.site(), first) for first, _ in feeds]
            reader, server = kind(robot, urls), server_pid(robot.db)
            used, stored = [], []
            for _, edition in PHASES:
                for site, editions in zip(web.sites, feeds, strict=True):
                    _feeds.serve(site, editions[edition])
                reader.before_read()
                web.forget()
                used.append(sum(cpu_seconds(reader.read, server)))
                stored.append(reader.entries())
                assert all("/feed.xml" in site.paths for site in web.sites), kind.name
            assert 0 < stored[0] == stored[1] < stored[2], (kind.name, stored)
            ours = ours or used
            cells = [f"{s:.2f} s (AubeBot: {o / s:.2f} x)" for s, o in zip(used, ours, strict=True)]
            print(
                f"{kind.name:10}" + "".join(f"{cell:>30}" for cell in cells),
                " ",
                stored,
                flush=True,
            )
            if kind is AubeBot:
                robot.cli("audit")
                robot.set_policy(feed_interval_seconds=900)
                idle = sum(cpu_seconds(reader.read, server))
                each = (used[1] - idle) / (2 * len(feeds)) * 1000
                print(f"{'':10} start-up {idle:.2f} s, then {each:.2f} ms an unchanged request")


def main(shared: Path) -> None:
    compare("300 invented feeds of 40 entries, on 300 hosts", _feeds.invented(300))
    if feeds := _feeds.real(shared):
        compare(f"\n{len(feeds)} real feeds", feeds)
