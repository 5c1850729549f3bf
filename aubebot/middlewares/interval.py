"""interval: nothing leaves before it is due. `aubebot.timetable` says when a source is."""

from scrapy import Request

from aubebot.line.errand import Stop, errand_of
from aubebot.middlewares.base import Component


class Interval(Component):
    def ready_at(self, request: Request) -> float:
        return errand_of(request).not_before

    def process_request(self, request: Request) -> None:
        if self.ready_at(request) > self.run.now():
            raise Stop("postponed", "it is not due yet")
