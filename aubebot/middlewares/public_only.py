"""public-only, for an address that is spelt out. The handler checks what DNS answers."""

from scrapy import Request

from aubebot.addresses import host_of
from aubebot.line.errand import Stop, errand_of
from aubebot.line.guard import not_public
from aubebot.middlewares.base import Component


class PublicOnly(Component):
    def process_request(self, request: Request) -> None:
        if self.run.guard.forbids_by_name(request.url, errand_of(request).typed_origin):
            raise Stop("forbidden", not_public(host_of(request.url)))
