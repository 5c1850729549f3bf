"""When each source is due, and which goes first when one line cannot read them all."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from aubebot.common.addresses import host_of, origin_of
from aubebot.line.clock import MARGIN_SECONDS
from aubebot.line.costs import SLOW_SHARE, Costs
from aubebot.policy import Policy
from aubebot.store.reads import Source
from aubebot.store.runs import RecentRuns

DAY = 86400
_MEMORY_SECONDS = 3 * DAY  # how long an item counts towards its source's rate
_LONGEST_STRETCH = 96  # times a source's own interval, a day at 15 minutes: nothing starves


@dataclass(frozen=True)
class Timetable:
    slots: list[tuple[Source, float, float]]  # the source, when it is due, and its rank; by rank
    load: float  # 1 when the line is just full


def plan(
    sources: Sequence[Source],
    policy: Policy,
    recent: RecentRuns,
    now: float,
    costs: Costs | None = None,
) -> Timetable:
    """Within capacity, sources go in the order in which they fall due. Past it, a quiet source
    ranks as if its interval were longer, by just enough for the line to keep up. Slow hosts
    stretch the others by no more than their share of a run, which the scheduler holds them to."""
    costs = costs or Costs(policy, {})
    origins = [origin_of(source.url) for source in sources]
    neighbours = Counter(origins)  # they share a robots.txt
    kinds = [(_interval(s, policy, recent), _busyness(s, now)) for s in sources]
    demand = dict.fromkeys((busyness for _, busyness in kinds), 0.0)
    slow_demand = 0.0
    for (interval, busyness), origin in zip(kinds, origins, strict=True):
        host = host_of(origin)
        seconds = (1 + 1 / neighbours[origin]) * (costs.of(host) or recent.request_seconds)
        if costs.is_slow(host):
            slow_demand += seconds / interval
        else:
            demand[busyness] += seconds / interval
    supply = min(1, policy.run_seconds / recent.cycle_seconds)
    stretches = _stretches(demand, supply - min(slow_demand, supply * SLOW_SHARE))
    slots: list[tuple[Source, float, float]] = []
    for source, (interval, busyness) in zip(sources, kinds, strict=True):
        due = due_at(source, policy)
        # New sources come first, each with its own rank: in a tie, every robots.txt would go
        # before any feed.
        rank = due + interval * (stretches[busyness] - 1) if due else len(slots)
        slots.append((source, due, rank))
    slots.sort(key=lambda slot: slot[2])
    return Timetable(slots, (sum(demand.values()) + slow_demand) / supply)


def due_at(source: Source, policy: Policy) -> float:
    """The earliest time at which the source may be read. 0 for one that never was."""
    if source.resume:
        return 0  # the rest of a read that has begun
    due = source.held_until or 0.0
    if source.last_read_at is not None:
        due = max(due, source.last_read_at + _wait_after_read(source, policy) + MARGIN_SECONDS)
    if source.last_tried_at is not None and (wait := _wait_after_miss(source, policy)):
        due = max(due, source.last_tried_at + wait)
    return due


def rate_after(source: Source, dates: Iterable[datetime | None], now: float) -> float:
    """The source's items a day, now that it has brought new ones with these dates."""
    undated_age = 0 if source.body_digest else 2 * _MEMORY_SECONDS  # a first read is all history
    ages = (max(0, now - date.timestamp()) if date else undated_age for date in dates)
    added = sum(math.exp(-age / _MEMORY_SECONDS) for age in ages) * DAY / _MEMORY_SECONDS
    return _rate(source, now) + added


def _rate(source: Source, now: float) -> float:
    age = max(0, now - (source.last_new_at or now))
    return source.items_a_day * math.exp(-age / _MEMORY_SECONDS)


def _busyness(source: Source, now: float) -> int:
    """A class for each doubling of the rate, from one item in four days up."""
    return int(math.log2(max(_rate(source, now) * 4, 1)))


def _wait_after_read(source: Source, policy: Policy) -> float:
    hint = min(source.hint_seconds, policy.max_hint_seconds)
    return max(policy.backoff_seconds(source.failures), hint)


def _wait_after_miss(source: Source, policy: Policy) -> float:
    """One miss at robots.txt is tried again by the next run. After that, a dead host backs off
    like a failing feed, and a ban is looked at once an interval."""
    if source.misses < 2 or source.outcome == "excluded":
        return 0
    return policy.backoff_seconds(source.misses - 1 if source.outcome == "unreached" else 0)


def _interval(source: Source, policy: Policy, recent: RecentRuns) -> float:
    """How often the source would be read by a line with time to spare."""
    waits = _wait_after_read(source, policy), _wait_after_miss(source, policy)
    return max(*waits, recent.cycle_seconds)


def _stretches(demand: dict[int, float], supply: float) -> dict[int, float]:
    """For each class of busyness, the factor on its interval that makes `demand` fit `supply`."""

    def at(level: float) -> dict[int, float]:
        return {b: min(max(2 ** ((level - b) * 0.75), 1), _LONGEST_STRETCH) for b in demand}

    fits, overflows = 40.0, 0.0
    if sum(demand.values()) <= supply:
        return at(0)
    for _ in range(20):
        level = (fits + overflows) / 2
        if sum(demand[b] / stretch for b, stretch in at(level).items()) <= supply:
            fits = level
        else:
            overflows = level
    return at(fits)
