"""Tell our own outage from the publishers', so that it does not count against them."""

from typing import Generic, TypeVar

from aubebot.line.fetch import Stop
from aubebot.line.link import Link

F = TypeVar("F")  # a failure, as the spider will store it

_WITNESSES = 3  # hosts that worked last time do not all go down at once
_OUR_SIDE = ("resolver", "route")


class Outage(Generic[F]):
    """Holds back the failures of silent hosts, until an answer from another shows it is them."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._held: list[tuple[str, F]] = []
        self._worked_last_time: set[str] = set()

    def holds(self, failure: F, stop: Stop, host: str, worked_last_time: bool) -> bool:
        if stop.outcome not in ("failed", "unreached") or host not in self._link.silent:
            return False
        self._held.append((host, failure))
        if worked_last_time:
            self._worked_last_time.add(host)
        return True

    def cleared(self) -> list[F]:
        """The failures that have turned out to be the publishers'. Each is returned once."""
        silent, held = self._link.silent, self._held
        if not held or held[-1][0] in silent:
            return []
        self._held = [(host, failure) for host, failure in held if host in silent]
        return [failure for host, failure in held if host not in silent]

    def verdict(self) -> tuple[bool, list[F]]:
        """At the end of the run: whether we are offline, and the failures still held."""
        silent = self._link.silent
        witnesses = {host for host, _ in self._held} & self._worked_last_time & silent.keys()
        is_plain = not self._link.has_worked and any(silent[h] in _OUR_SIDE for h in witnesses)
        return is_plain or len(witnesses) >= _WITNESSES, [failure for _, failure in self._held]
