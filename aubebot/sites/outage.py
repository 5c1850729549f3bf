"""Keep our own outage from counting against the sites."""

import asyncio
from contextlib import suppress

from aubebot.collector.outage import Outage
from aubebot.common import limits
from aubebot.common.addresses import host_of
from aubebot.line.fetch import Stop
from aubebot.line.link import is_a_name
from aubebot.line.resolver import Resolver
from aubebot.line.run import Run
from aubebot.store.sites import Site, SiteAnswer

Failure = tuple[str, SiteAnswer]  # with its address

_LOOKUPS = 3
_FROM_DNS = {"resolver", "name"}


class SitesOutage:
    """A run may try only sites that are failing, so that no other's answer can clear our link.

    It then looks up the names of a few sites that work, which sends those sites nothing.
    """

    def __init__(self, run: Run, listed: list[Site]) -> None:
        self._run = run
        self._outage = Outage[Failure](run.link)
        alive = [site for site in listed if site.alive]
        # Before any site has answered, the list's own word is all that there is.
        self._witnesses = {host for site in alive or listed for host in _hosts(site)}
        allowed = (site for site in alive if not run.exclusions.covering(site.url))
        self._good_names = [name for site in allowed if is_a_name(name := host_of(site.url))]

    def holds(self, failure: Failure, stop: Stop) -> bool:
        host = host_of(failure[0])
        if self._run.link.silent.get(host) in (None, "refused"):  # its machine was reached
            return False
        return self._outage.holds(failure, stop, host, host in self._witnesses)

    def cleared(self) -> list[Failure]:
        return self._outage.cleared()

    async def verdict(self) -> tuple[bool, list[Failure]]:
        """At the end of the run: whether we are offline, and the failures still held."""
        is_down, held = self._outage.verdict()
        silent = self._run.link.silent
        names = [name for name in self._good_names if name not in silent][:_LOOKUPS]
        if not (held and names):
            return is_down, held
        if not any(await asyncio.gather(*map(_is_found, names))):
            return True, held
        return is_down and not {silent.get(host_of(url)) for url, _ in held} <= _FROM_DNS, held


def _hosts(site: Site) -> tuple[str, str]:
    return host_of(site.url), host_of(site.final_url or site.url)


async def _is_found(name: str) -> bool:
    with suppress(Stop, TimeoutError):
        async with asyncio.timeout(limits.CONNECT_SECONDS):
            return bool(await Resolver().addresses(name))
    return False
