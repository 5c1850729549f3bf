"""interval: nothing leaves before it is due. `collector.timetable` says when a source is."""

from scrapy import Request

from aubebot.line.component import Component
from aubebot.line.fetch import Stop, fetch_of


class Interval(Component):
    def ready_at(self, request: Request) -> float:
        return fetch_of(request).timing.not_before

    def process_request(self, request: Request) -> None:
        if self.ready_at(request) > self.run.clock.now():
            raise Stop("postponed", "it is not due yet")
