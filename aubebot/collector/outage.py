"""Tell our own outage from the publishers', so that it does not count against them."""

from aubebot.collector.results import FeedStopped
from aubebot.common.addresses import host_of
from aubebot.line.link import Link

_WITNESSES = 3  # hosts that worked last time do not all go down at once
_OUR_SIDE = ("resolver", "route")


class Outage:
    """Holds back the failures of silent hosts, until an answer from another shows it is them."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._held: list[FeedStopped] = []

    def holds(self, stopped: FeedStopped) -> bool:
        is_silence = stopped.stop.outcome in ("failed", "unreached")
        if is_silence and _host(stopped) in self._link.silent:
            self._held.append(stopped)
            return True
        return False

    def cleared(self) -> list[FeedStopped]:
        """The failures that have turned out to be the publishers'. Each is returned once."""
        if not self._held or _host(self._held[-1]) in self._link.silent:
            return []
        held, self._held = self._held, []
        return [stopped for stopped in held if not self.holds(stopped)]

    def verdict(self) -> tuple[bool, list[FeedStopped]]:
        """At the end of the run: whether we are offline, and the failures still held."""
        silent = self._link.silent
        witnesses = {
            _host(stopped)
            for stopped in self._held
            if stopped.source.outcome in ("read", "unchanged") and _host(stopped) in silent
        }
        is_plain = not self._link.has_worked and any(silent[h] in _OUR_SIDE for h in witnesses)
        return is_plain or len(witnesses) >= _WITNESSES, self._held


def _host(stopped: FeedStopped) -> str:
    return host_of(stopped.source.url)
