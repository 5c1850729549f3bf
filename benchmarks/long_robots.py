"""Memory and CPU of runs over hosts that each have their own robots.txt of 483 KiB."""

import re
import time
from pathlib import Path

from benchmarks._installation import installation
from benchmarks._meter import cpu_seconds, server_pid
from tests.support.content import publish
from tests.support.robot import Robot
from tests.support.web import Reply, Site, Web

SIZE = 483 * 1024


def serve(site: Site) -> None:
    rules = (f"Disallow: /{site.port}/{n}{'/*.pdf' * (n % 2)}\n" for n in range(25_000))
    whole = Reply(f"User-agent: *\n{''.join(rules)}"[:SIZE], headers={"ETag": '"one"'})
    site["/robots.txt"] = lambda v: Reply(status=304) if "if-none-match" in v.headers else whole


def crawl(robot: Robot, peaks: list[float]) -> None:
    run = robot.start_crawl("-L", "WARNING")
    while run.poll() is None:
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{run.pid}/status").read_text()):
            peaks.append(int(peak[1]) / 1024)
        time.sleep(0.02)
    assert run.returncode == 0


def main(shared: Path) -> None:
    for count in (100, 300):
        with Web() as web, installation() as robot:
            robot.set_policy(host_gap_seconds=1.5)
            for _ in range(count):
                serve(web.site())
            robot.add(*(publish(site, long=1) for site in web.sites))
            for phase in ("first read", "304"):
                peaks: list[float] = []
                used = cpu_seconds(lambda: crawl(robot, peaks), server_pid(robot.db))  # noqa: B023
                print(f"{count} files, {phase}: {max(peaks):.0f} MB, {sum(used):.1f} s of CPU")
            assert all(len(site.visits_to("/feed.xml")) == 2 for site in web.sites)
