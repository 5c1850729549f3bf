"""Hosts whose feeds are read late, however much room the line has."""

from dataclasses import dataclass
from typing import Literal

from aubebot.common.words import counted, duration
from aubebot.line.costs import Costs
from aubebot.policy import Policy
from aubebot.store import health, host_costs
from aubebot.store.database import Database


@dataclass(frozen=True)
class HostTrouble:
    host: str
    kind: Literal["crowded", "slow"]
    sources: int
    seconds: float  # crowded: to read each of its feeds once; slow: for one request
    detail: str


def host_troubles(db: Database, policy: Policy, cycle_seconds: float) -> list[HostTrouble]:
    """The crowded ones first, and of each kind the worst first."""
    costs, found = Costs(policy, host_costs.load(db)), []
    for host in health.source_hosts(db):
        request = costs.of(host.name) or 0
        delay = min(host.crawl_delay or 0, policy.max_crawl_delay_seconds)
        gap = max(policy.host_gap_seconds, delay)
        turn = host.sources * (gap + request) * cycle_seconds / policy.run_seconds
        if turn > max(policy.feed_interval_seconds, cycle_seconds):
            detail = (
                f"{counted(host.sources, 'feed')} with {duration(gap)} between requests, "
                f"so each is read about every {duration(turn)}"
            )
            found.append(HostTrouble(host.name, "crowded", host.sources, turn, detail))
        elif costs.is_slow(host.name):
            detail = f"a request takes {duration(request)}, so other hosts go first"
            found.append(HostTrouble(host.name, "slow", host.sources, request, detail))
    return sorted(found, key=lambda trouble: (trouble.kind, -trouble.seconds))
