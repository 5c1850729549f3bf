"""exclusion: what the operator has excluded, paused or removed gets no request, even mid-run."""

from scrapy import Request

from aubebot.line.errand import Stop, errand_of
from aubebot.middlewares.base import Component


class Exclusion(Component):
    """The handler checks the address that DNS gives."""

    def process_request(self, request: Request) -> None:
        errand = errand_of(request)
        source_state = self.run.refresh_exclusions(errand.source_id)
        if target := self.run.exclusions.covering(request.url):
            self.run.count("excluded")
            raise Stop("excluded", f"the operator has excluded {target}")
        if errand.kind in ("feed", "page") and source_state != "active":
            raise Stop("postponed", f"its source is {source_state or 'removed'}")
