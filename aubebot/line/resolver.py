"""Host names, looked up through the system's resolver, if possible before they are needed."""

import asyncio
import math
import socket
import threading
import time
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field

from aubebot.line.fetch import Stop

# The system's resolver does not tell a record's own lifetime.
_FOUND_SECONDS = 60
_NOT_FOUND_SECONDS = 5
_LOOKUPS_AHEAD = 8  # under way at once


@dataclass(eq=False)
class _Lookup:
    addresses: Future[list[str]] = field(default_factory=Future)
    good_until: float = math.inf


class Resolver:
    def __init__(self) -> None:
        self._lookups: dict[str, _Lookup] = {}
        self._under_way: set[_Lookup] = set()

    def look_ahead(self, hosts: Iterable[str]) -> None:
        """Start on names that will soon be needed, the first ones first."""
        for host in hosts:
            if len(self._under_way) >= _LOOKUPS_AHEAD:
                return
            self._lookup(host)

    async def addresses(self, host: str) -> list[str]:
        """In the system's order of preference. Raises Stop if there are none."""
        found = self._lookup(host).addresses
        try:
            return found.result() if found.done() else await asyncio.wrap_future(found)
        except (OSError, UnicodeError) as error:
            self.forget(host)
            cause = getattr(error, "strerror", "not a valid name")
            is_silent = getattr(error, "errno", None) in (socket.EAI_AGAIN, socket.EAI_FAIL)
            raise Stop(
                "failed",
                f"DNS does not find {host}: {cause}",
                transient=True,
                no_connection="resolver" if is_silent else "name",
            ) from None

    def forget(self, host: str) -> None:
        self._lookups.pop(host, None)

    def _lookup(self, host: str) -> _Lookup:
        lookup = self._lookups.get(host)
        if lookup and time.monotonic() < lookup.good_until:
            return lookup
        lookup = self._lookups[host] = _Lookup()
        lookup.addresses.set_running_or_notify_cancel()  # a waiter that gives up cannot cancel it
        try:  # a literal needs no thread
            lookup.addresses.set_result(_getaddrinfo(host, socket.AI_NUMERICHOST))
        except (OSError, UnicodeError):
            self._under_way.add(lookup)
            # A daemon, so that a resolver which never answers cannot keep the run from ending.
            threading.Thread(target=self._ask, args=(host, lookup), daemon=True).start()
        return lookup

    def _ask(self, host: str, lookup: _Lookup) -> None:
        try:
            addresses = _getaddrinfo(host)
        except (OSError, UnicodeError) as error:
            lookup.good_until = time.monotonic() + _NOT_FOUND_SECONDS
            lookup.addresses.set_exception(error)
        else:
            lookup.good_until = time.monotonic() + _FOUND_SECONDS
            lookup.addresses.set_result(addresses)
        finally:
            self._under_way.discard(lookup)


def _getaddrinfo(host: str, flags: int = 0) -> list[str]:
    found = socket.getaddrinfo(host, 0, 0, socket.SOCK_STREAM, 0, flags)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))
