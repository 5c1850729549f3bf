"""What an overloaded line still gets done: real runs of the shipped policy, in simulated time."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks._installation import installation
from tests.support.content import publish
from tests.support.robot import Robot
from tests.support.simulation import SharedClock, run_at, slow_down
from tests.support.web import Web

CYCLE = 900


@contextmanager
def simulation() -> Iterator[tuple[Robot, Web, SharedClock]]:
    with installation() as robot:
        robot.env["AUBEBOT_POLICY"] = "aubebot"
        clock = SharedClock(robot.folder / "clock")
        with Web(clock=clock.now) as web:
            yield robot, web, clock


def too_many_sources(sources: int = 2000, runs: int = 16) -> None:
    chance = random.Random(1)
    with simulation() as (robot, web, clock):
        robot.add(*(publish(web.site(), short=3) for _ in range(sources)))
        for site in web.sites:
            slow_down(site, clock, chance.uniform(0.3, 0.8))
        start, pages, feeds, served = clock.now(), [], [], 0
        for run in range(runs):
            waiting = robot.column("SELECT url FROM items WHERE text_status = 'pending'")
            asked = chance.sample(waiting, min(len(waiting), 1))
            for url in asked:
                robot.cli("request", url)
            web.forget()
            run_at(robot, clock, [start + run * CYCLE], says=None)
            pages.append(sum(visit.path.startswith("/articles/") for visit in web.visits))
            feeds.append(sum(visit.path == "/feed.xml" for visit in web.visits))
            read = robot.column("SELECT url FROM items WHERE text_status = 'page'")
            served += len(set(asked) & set(read))
        quota = runs * robot.policy.pages_total
        print(
            f"{sources} sources at 300 to 800 ms a request: {sum(pages)} of {quota} pages "
            f"({sum(pages) / quota:.0%}; by run {pages}), feeds by run {feeds}; "
            f"{served} of {runs - 1} requested pages read by the next run",
            flush=True,
        )


def slow_neighbours(hosts: int = 200, slow: int = 40, runs: int = 8) -> None:
    chance = random.Random(2)
    with simulation() as (robot, web, clock):
        robot.add(*(publish(web.site(), long=1) for _ in range(hosts)))
        laggards = chance.sample(web.sites, slow)
        healthy = [site for site in web.sites if site not in laggards]
        for site in web.sites:
            slow_down(site, clock, 25 if site in laggards else chance.uniform(0.3, 0.8))
        start, read, reached = clock.now(), [], set()
        for run in range(runs):
            web.forget()
            run_at(robot, clock, [start + run * CYCLE], says=None)
            read.append(sum("/feed.xml" in site.paths for site in healthy))
            reached |= {site.host for site in laggards if "/feed.xml" in site.paths}
        named = {host["host"] for host in robot.json("status", code=None)["hosts"]}
        print(
            f"{slow} of {hosts} hosts take 25 s: healthy feeds by run {read} of {len(healthy)} "
            f"({min(read[3:]) / len(healthy):.0%} at least from the fourth); "
            f"{len(reached)} slow ones were read too; "
            f"status names {len(named & {site.host for site in laggards})} of them "
            f"and {len(named & {site.host for site in healthy})} others",
            flush=True,
        )


def main(shared: Path) -> None:
    slow_neighbours()
    too_many_sources()
