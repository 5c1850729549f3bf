"""How soon the pages that editors need are read, on a simulated day of 8,000 teasers.

These are real runs of the shipped policy. What is needed was planted, and is not taken from the
robot's own matches or stories: every teaser that names a watch's subject, and for a story of
several publishers, its first three independent texts. A story's first text is needed from when a
second publisher has it. With no watch and no grouping, pages go in rounds alone, as in 0.1.
"""

import math
import random
import statistics
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.overload import CYCLE, simulation
from tests.support.content import article, entry, feed
from tests.support.simulation import SharedClock, run_at, slow_down
from tests.support.web import Reply, Visit

DAY = 86400
WIRES = 4
TEASERS_A_DAY = [900] * WIRES + [110] * 26 + [13] * 120  # by source
STORIES_A_DAY, WATCHES, MATCHING_SHARE = 200, 10, 0.06
IN_TIME = 35 * 60


@dataclass
class Teaser:
    source: int
    at: float  # seconds into the day
    title: str
    summary: str
    matches: bool = False
    story: int | None = None


class Day:
    def __init__(self, hours: int) -> None:
        self._chance = chance = random.Random(3)
        syllables = [first + second for first in "bcdfglmnprstvz" for second in "aeiou"]
        words = {"".join(chance.choices(syllables, k=4)) for _ in range(30_000)}
        self._words = chance.sample(sorted(words), len(words))
        self.subjects = [self._words.pop() for _ in range(WATCHES)]
        teasers = [teaser for story in range(STORIES_A_DAY) for teaser in self._story(story)]
        while len(teasers) < 8000:
            teasers.append(Teaser(self._source(), self._moment(), self._text(7), self._text(25)))
            if chance.random() < MATCHING_SHARE:
                teasers[-1].summary += f" {chance.choice(self.subjects)}"
                teasers[-1].matches = True
        self.teasers = sorted((t for t in teasers if t.at < hours * 3600), key=lambda t: t.at)

    def _story(self, story: int) -> list[Teaser]:
        """Two to six publishers within two hours. In one story of three, some print the first's."""
        chance, subject, began = self._chance, self._text(8).split(), self._moment()
        sources = list(dict.fromkeys(self._source() for _ in range(chance.randint(2, 6))))
        reports: list[Teaser] = []
        for source in sources if len(sources) > 1 else []:
            title = " ".join([*chance.sample(subject, 6), self._text(2)])
            summary = " ".join(chance.sample([*subject, *self._text(17).split()], 25))
            if reports and story % 3 == 0 and chance.random() < 0.7:
                title, summary = reports[0].title, reports[0].summary
            reports.append(Teaser(source, began + chance.uniform(0, 7200), title, summary))
            reports[-1].story = story
        return reports

    def _source(self) -> int:
        return self._chance.choices(range(len(TEASERS_A_DAY)), TEASERS_A_DAY)[0]

    def _moment(self) -> float:
        """The day starts at dawn. Its busiest hour has four times the teasers of its quietest."""
        while True:
            at = self._chance.uniform(0, DAY)
            if self._chance.uniform(0, 1.6) < 1 + 0.6 * math.sin(2 * math.pi * at / DAY):
                return at

    def _text(self, words: int) -> str:
        return " ".join(self._chance.sample(self._words, words))


def published(own: list[tuple[int, Teaser]], clock: SharedClock, start: float, _: Visit) -> Reply:
    listed = [(number, teaser) for number, teaser in own if teaser.at <= clock.now() - start]
    return feed(entry(n, title=t.title, text=t.summary, dated=False) for n, t in listed[:-41:-1])


def delays(day: Day, collected: dict[int, float], read: dict[int, float]) -> dict[str, list[float]]:
    """For each needed page, the seconds until it was read."""
    found: dict[str, list[float]] = {"watches": [], "stories": []}
    stories = defaultdict(list)
    for number, teaser in enumerate(day.teasers):
        if teaser.matches:
            found["watches"].append(read.get(number, math.inf) - collected[number])
        if teaser.story is not None:
            stories[teaser.story].append(number)
    for numbers in (numbers for numbers in stories.values() if len(numbers) > 1):
        copies = defaultdict(list)
        for number in numbers:
            copies[day.teasers[number].title].append(number)
        came = sorted(min(collected[n] for n in same) for same in copies.values())
        texts = sorted(min(read.get(n, math.inf) for n in same) for same in copies.values())
        second = sorted(collected[number] for number in numbers)[1]
        found["stories"] += [
            max(0, text - max(at, second)) for at, text in zip(came[:3], texts, strict=False)
        ]
    return found


def simulate(day: Day, hours: int, by_need: bool) -> None:
    with simulation() as (robot, web, clock):
        robot.env["AUBEBOT_STORIES"] = "on" if by_need else "off"
        for subject in day.subjects if by_need else []:
            robot.cli("watch", "add", subject, subject)
        start, chance = clock.now(), random.Random(4)
        for source in range(len(TEASERS_A_DAY)):
            site = web.site()
            own = [(n, teaser) for n, teaser in enumerate(day.teasers) if teaser.source == source]
            site.routes = {f"/articles/{n}": article(teaser.summary) for n, teaser in own}
            site["/feed.xml"] = partial(published, own, clock, start)
            slow_down(site, clock, chance.uniform(0.3, 0.8))
        robot.add(*(site.url("/feed.xml") for site in web.sites))
        run_at(robot, clock, [start + run * CYCLE for run in range(hours * 4 + 5)], says=None)
        rows = robot.sql("SELECT url, collected_at FROM items")
        collected = {int(url.rpartition("/")[2]): at.timestamp() for url, at in rows}
        visits = [visit for visit in web.visits if visit.path.startswith("/articles/")]
        read = {int(visit.path.rpartition("/")[2]): visit.start for visit in visits}
    assert len(collected) == len(day.teasers)

    def in_time(seconds: list[float]) -> str:
        return f"{statistics.fmean(s <= IN_TIME for s in seconds):.1%} of {len(seconds)}"

    found = delays(day, collected, read)
    wires = [n for n, teaser in enumerate(day.teasers) if teaser.source < WIRES]
    small = [n for n, teaser in enumerate(day.teasers) if TEASERS_A_DAY[teaser.source] < 20]
    print(
        f"{'by need' if by_need else 'in rounds'}: needed pages read within 35 minutes "
        f"{in_time(found['watches'] + found['stories'])} "
        f"(watches {in_time(found['watches'])}, stories {in_time(found['stories'])}); "
        f"text for {len(read) / len(collected):.0%} of all teasers, "
        f"{statistics.fmean(n in read for n in wires):.0%} of the wires', "
        f"{statistics.fmean(n in read for n in small):.0%} of the small sources'",
        flush=True,
    )


def main(shared: Path, hours: int = 24) -> None:
    day = Day(hours)
    print(f"{len(TEASERS_A_DAY)} sources, {len(day.teasers)} teasers in {hours} hours")
    for by_need in (True, False):
        simulate(day, hours, by_need)
