"""Which of a host's addresses to try first. They cannot be raced: that would open two sockets."""

import socket
from collections.abc import Callable
from itertools import chain, zip_longest


def family_of(ip: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in ip else socket.AF_INET


class AddressBook:
    def __init__(self, answered_before: Callable[[str], str | None]) -> None:
        """`answered_before` gives the address from which a host last answered an earlier run."""
        self._answered_before = answered_before
        self._answered: dict[str, str | None] = {}  # by host
        self._dead: set[str] = set()
        self._working_family: socket.AddressFamily | None = None

    def in_order(self, host: str, addresses: list[str]) -> list[str]:
        """The one that last answered, then the two families in turn, then those that failed."""
        if len(addresses) == 1:
            return addresses
        if host not in self._answered:
            self._answered[host] = self._answered_before(host)
        last = self._answered[host]
        family = family_of(last) if last else self._working_family or family_of(addresses[0])
        in_turn = zip_longest(
            [ip for ip in addresses if family_of(ip) == family],
            [ip for ip in addresses if family_of(ip) != family],
        )
        return sorted(filter(None, chain(*in_turn)), key=lambda ip: (ip in self._dead, ip != last))

    def note_answer(self, host: str, ip: str) -> None:
        self._answered[host] = ip
        self._dead.discard(ip)
        self._working_family = family_of(ip)

    def note_failure(self, ip: str) -> None:
        self._dead.add(ip)
