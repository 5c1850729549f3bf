"""When each host may next be asked."""

from collections.abc import Iterable

from aubebot.line.clock import MARGIN_SECONDS, Clock
from aubebot.policy import Policy
from aubebot.store import hosts
from aubebot.store.database import Database
from aubebot.store.hosts import Host


class Pace:
    def __init__(self, db: Database, policy: Policy, clock: Clock) -> None:
        self._db = db
        self._clock = clock
        self._policy = policy
        self._hosts: dict[str, Host] = {}

    def preload(self, names: Iterable[str]) -> None:
        """Read many hosts in one query."""
        loaded = hosts.load(self._db, [name for name in set(names) if name not in self._hosts])
        for host in loaded.values():
            if host.paused_until > self._clock.confirmed:  # a leap of the clock ends no pause
                host.paused_until += self._clock.started_at - self._clock.confirmed
        self._hosts |= loaded

    def host(self, name: str) -> Host:
        if name not in self._hosts:
            self.preload([name])
        return self._hosts[name]

    def crawl_delay(self, name: str) -> float:
        asked = max(self.host(name).crawl_delays.values(), default=0)
        return min(asked, self._policy.max_crawl_delay_seconds)

    def gap(self, name: str) -> float:
        return max(self._policy.host_gap_seconds, self.crawl_delay(name))

    def ready_at(self, name: str, paced: bool = True) -> float:
        host = self.host(name)
        gap = self.gap(name) if paced else 0
        after_gap = host.last_end + gap + MARGIN_SECONDS if gap else 0
        return max(after_gap, host.paused_until)

    def set_crawl_delay(self, name: str, origin: str, seconds: float) -> None:
        host = self.host(name)
        if host.crawl_delays.get(origin, 0) != seconds:
            host.crawl_delays[origin] = seconds
            hosts.save_crawl_delays(self._db, host)
