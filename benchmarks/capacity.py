"""Delay from publication to row, below and past what one line can read, in simulated time.

The crawler's own timetable ranks the sources; the line is a model at 300 to 800 ms a request,
each host having its own time.
"""

import bisect
import heapq
import math
import random
import statistics
from dataclasses import fields, replace
from datetime import UTC, datetime
from pathlib import Path

from aubebot.collector import timetable
from aubebot.policy import load_policy
from aubebot.store.reads import Source
from aubebot.store.runs import RecentRuns

DAY = 86400
START = 1e9
SETTLING_DAYS, MEASURED_DAYS, DRAINING_DAYS = 1, 1, 1
POLICY, RECENT = load_policy("aubebot"), RecentRuns(900, 0.55)
# The share of the sources, and the range of their items a day. The rest are dead.
MIX = ((0.05, 30, 150), (0.15, 3, 30), (0.70, 0.03, 2))
BUSY_ITEMS_A_DAY = 30


def publications(count: int) -> list[list[float] | None]:
    """When each source publishes, from ten days before the start. None: it answers 404."""
    chance, feeds = random.Random(count), []
    for share, least, most in MIX:
        for _ in range(round(share * count)):
            a_second = math.exp(chance.uniform(math.log(least), math.log(most))) / DAY
            times, now = [], START - 10 * DAY
            while (now := now + chance.expovariate(a_second)) < START + 4 * DAY:
                times.append(now)
            feeds.append(times)
    feeds += [None] * (count - len(feeds))
    chance.shuffle(feeds)
    return feeds


def simulate(feeds: list[list[float] | None], in_turn: bool) -> dict[str, float]:
    blank = dict.fromkeys(field.name for field in fields(Source))
    blank |= {"items_a_day": 0, "failures": 0, "misses": 0, "hint_seconds": 0}
    sources = [Source(**blank | {"id": n, "url": f"http://{n}.test/"}) for n in range(len(feeds))]
    chance = random.Random(0)
    seconds = [chance.uniform(0.3, 0.8) for _ in sources]
    measured = START + SETTLING_DAYS * DAY, START + (SETTLING_DAYS + MEASURED_DAYS) * DAY
    delays, busy_delays, intervals, load = [], [], [], 0.0

    def read(source: Source, now: float) -> Source:
        times = feeds[source.id]
        if times is None:
            return replace(source, last_read_at=now, failures=source.failures + 1)
        new = times[bisect.bisect(times, source.last_read_at or 0) : bisect.bisect(times, now)][
            -40:
        ]
        late = [now - time for time in new if measured[0] <= time < measured[1]]
        delays.extend(late)
        if len(times) >= 14 * BUSY_ITEMS_A_DAY:
            busy_delays.extend(late)
        if source.last_read_at and now > measured[0]:
            intervals.append(now - source.last_read_at)
        if new:
            rate = timetable.rate_after(source, (datetime.fromtimestamp(t, UTC) for t in new), now)
            source = replace(source, items_a_day=rate, last_new_at=now)
        return replace(source, last_read_at=now, body_digest=b"read")

    for tick in range(96 * (SETTLING_DAYS + MEASURED_DAYS + DRAINING_DAYS)):
        now = START + 900 * tick
        deadline, table = now + POLICY.run_seconds, timetable.plan(sources, POLICY, RECENT, now)
        deadline -= POLICY.pages_total * RECENT.request_seconds  # the quota is always spent
        later = sorted(((due, rank, s.id) for s, due, rank in table.slots), reverse=True)
        ready: list[tuple[float, int]] = []
        load = table.load
        while now < deadline:
            while later and later[-1][0] <= now:
                due, rank, number = later.pop()
                heapq.heappush(ready, (due if in_turn else rank, number))
            if ready:
                number = heapq.heappop(ready)[1]
                now += 2 * seconds[number]  # robots.txt and the feed
                sources[number] = read(sources[number], now)
            elif later and later[-1][0] <= now + POLICY.wait_seconds:
                now = later[-1][0]
            else:
                break
    assert all(source.last_read_at > measured[0] for source in sources), "a source starved"
    return {
        "load": load,
        "median": statistics.median(delays) / 60,
        "busy": statistics.median(busy_delays) / 60,
        "mean": statistics.fmean(delays) / 60,
        "usual": statistics.median(intervals) / 60,
        "longest": max(intervals) / 60,
    }


def main(shared: Path) -> None:
    for count in (500, 750, 2000, 5000, 10_000):
        feeds = publications(count)
        ours, in_turn = simulate(feeds, in_turn=False), simulate(feeds, in_turn=True)
        print(
            f"{count} sources, {ours['load']:.0%} of the line: "
            f"median delay {ours['median']:.1f} min "
            f"({ours['median'] / in_turn['median']:.2f} x reading in turn), "
            f"{ours['busy']:.1f} for busy feeds, "
            f"mean {ours['mean']:.1f} ({ours['mean'] / in_turn['mean']:.2f} x); between two reads "
            f"of a live feed {ours['usual']:.1f} min as a rule, {ours['longest']:.0f} at most",
            flush=True,
        )
