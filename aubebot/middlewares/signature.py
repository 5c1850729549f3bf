"""Signs every request by Web Bot Auth, where the policy says so."""

import secrets

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from aubebot.common.addresses import origin_of
from aubebot.line.component import Component

_VALID_SECONDS = 60  # beyond the time that a request may take; a copied signature soon dies
_NONCE_BYTES = 64


class Signature(Component):
    """It comes before the ledger, which so records the signature that was sent."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.policy.sign_requests:
            raise NotConfigured
        from aubebot.line.bot_auth import Signer  # slow to import

        self._signer = Signer.of(self.run.config.home, self.policy)

    def process_request(self, request: Request) -> None:
        now = self.run.clock.now()
        expires = now + self.policy.request_seconds + _VALID_SECONDS
        nonce = secrets.token_bytes(_NONCE_BYTES)
        signed = self._signer.request_headers(origin_of(request.url), now, expires, nonce)
        for name, value in signed.items():
            request.headers[name] = value
