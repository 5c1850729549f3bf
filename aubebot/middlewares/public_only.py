"""public-only, for an address that is spelt out. The handler checks what DNS answers."""

from scrapy import Request

from aubebot.common.addresses import host_of
from aubebot.line.component import Component
from aubebot.line.fetch import Stop, fetch_of
from aubebot.line.guard import not_public


class PublicOnly(Component):
    def process_request(self, request: Request) -> None:
        if self.run.guard.forbids_by_name(request.url, fetch_of(request).typed_origin):
            raise Stop("forbidden", not_public(host_of(request.url)))
