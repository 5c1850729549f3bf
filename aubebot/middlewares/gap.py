"""gap: nothing goes to a host before its gap, Crawl-delay or pause is over."""

from scrapy import Request

from aubebot.addresses import host_of
from aubebot.line.errand import Stop, errand_of
from aubebot.middlewares.base import Component


class Gap(Component):
    def process_request(self, request: Request) -> None:
        host = host_of(request.url)
        if self.run.pace.ready_at(host, errand_of(request).paced) > self.run.now():
            paused = self.run.pace.host(host).paused_until > self.run.now()
            cause = "asked for a pause" if paused else "may not be asked again so soon"
            raise Stop("postponed", f"{host} {cause}")
