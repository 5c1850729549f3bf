"""What a request to each host takes of the line, and which hosts that makes slow."""

from collections.abc import Mapping

from aubebot.policy import Policy

SLOW_SHARE = 0.1  # of a run: what slow hosts are sure to get, however much other work there is
_NOISE_SECONDS = 0.05
_FEW_HOSTS = 100  # among more, one measurement does not change what is usual


class Costs:
    def __init__(self, policy: Policy, seconds: Mapping[str, float]) -> None:
        """`seconds` is what earlier runs measured, by host."""
        self._policy = policy
        self._seconds = dict(seconds)
        self._stored = seconds
        self._spent_on_slow = 0.0
        self.timeouts: dict[str, int] = {}  # in a row, for the hosts where this run changed that
        self._slow_from = self._threshold()

    def of(self, host: str) -> float | None:
        return self._seconds.get(host)

    def is_slow(self, host: str) -> bool:
        return self._seconds.get(host, 0) >= self._slow_from

    def slow_hosts_have_had_their_share(self) -> bool:
        return self._spent_on_slow >= self._policy.run_seconds * SLOW_SHARE

    def note(self, host: str, seconds: float) -> None:
        self._seconds[host] = (self._seconds.get(host, seconds) + seconds) / 2
        if len(self._seconds) <= _FEW_HOSTS:
            self._slow_from = self._threshold()
        if self.is_slow(host):
            self._spent_on_slow += seconds

    def changed(self) -> dict[str, float]:
        """Those worth writing down."""
        return {
            host: seconds
            for host, seconds in self._seconds.items()
            if host not in self._stored or abs(seconds - self._stored[host]) > _NOISE_SECONDS
        }

    def _threshold(self) -> float:
        """Slow beside the length of a run, and beside the others: our link may be what is slow."""
        policy, seconds = self._policy, sorted(self._seconds.values())
        quick = seconds[(len(seconds) - 1) // 4] if seconds else 0
        return max(policy.run_seconds / 200, min(4 * quick, policy.request_seconds / 2))
