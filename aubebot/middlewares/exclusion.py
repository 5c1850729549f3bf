"""exclusion: what the operator has excluded, paused or removed gets no request, even mid-run."""

from scrapy import Request

from aubebot.line.component import Component
from aubebot.line.fetch import Kind, Stop, fetch_of


class Exclusion(Component):
    """The handler checks the address that DNS gives."""

    def process_request(self, request: Request) -> None:
        fetch = fetch_of(request)
        source_state = self.run.exclusions.refresh(fetch.source_id)
        if target := self.run.exclusions.covering(request.url):
            self.run.stats.count("excluded")
            raise Stop("excluded", f"the operator has excluded {target}")
        if fetch.kind in (Kind.FEED, Kind.PAGE) and source_state != "active":
            raise Stop("postponed", f"its source is {source_state or 'removed'}")
