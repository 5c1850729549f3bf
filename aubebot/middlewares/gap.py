"""gap: nothing goes to a host before its gap, Crawl-delay or pause is over."""

from scrapy import Request

from aubebot.common.addresses import host_of
from aubebot.line.component import Component
from aubebot.line.fetch import Stop, fetch_of


class Gap(Component):
    def process_request(self, request: Request) -> None:
        host = host_of(request.url)
        if self.run.pace.ready_at(host, fetch_of(request).timing.paced) > self.run.clock.now():
            if (known := self.run.pace.host(host)).paused_until > self.run.clock.now():
                raise Stop("postponed", known.whose_pause())
            raise Stop("postponed", f"{host} may not be asked again so soon")
