"""Asks a timestamp authority to stamp a manifest."""

import hashlib
import http.client
import logging
import secrets
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from asn1crypto import tsp

from aubebot.common import addresses
from aubebot.common.errors import AubeBotError
from aubebot.common.limits import MIB
from aubebot.evidence import timestamp
from aubebot.evidence.timestamp import Certificates, TimestampError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Authority:
    """The operator's own choice of service, so it is not crawled: it gets one POST, with a hash."""

    url: str
    user_agent: str
    seconds: float
    trusted: Certificates | None = None

    @classmethod
    def configured(
        cls, setting: Callable[[str], str | None], user_agent: str, seconds: float
    ) -> Self | None:
        if not (url := setting("AUBEBOT_TIMESTAMP_URL")):
            return None
        try:
            url = addresses.typed(url)
        except ValueError as error:
            raise AubeBotError(f"AUBEBOT_TIMESTAMP_URL: {error}.") from None
        name = setting("AUBEBOT_TIMESTAMP_CA")
        trusted = timestamp.read_certificates(Path(name)) if name else None
        return cls(url, user_agent, seconds, trusted)

    def stamp(self, manifest: bytes, job_ended: datetime) -> bytes:
        """The reply as it came. One whose signer is unknown is kept: a client may know it."""
        nonce, digest = secrets.randbits(63), hashlib.sha256(manifest).digest()
        imprint = {"hash_algorithm": {"algorithm": "sha256"}, "hashed_message": digest}
        query = {"version": "v1", "message_imprint": imprint, "nonce": nonce, "cert_req": True}
        reply = self._post(tsp.TimeStampReq(query).dump())
        try:
            checked = timestamp.check(reply, manifest, job_ended, self.trusted, nonce)
        except TimestampError as error:
            raise TimestampError(f"the one from {self.url} was refused: {error}") from None
        if checked:
            logger.info("Timestamp: %s, signed by %a", checked.time, checked.authority)
        else:
            logger.warning(
                "The timestamp is kept but not checked, as its authority is unknown here: "
                "set AUBEBOT_TIMESTAMP_CA to its certificate."
            )
        return reply

    def _post(self, query: bytes) -> bytes:
        parts = urlsplit(self.url)
        secure = parts.scheme == "https"
        connect = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        headers = {"Content-Type": "application/timestamp-query", "User-Agent": self.user_agent}
        target = self.url.removeprefix(addresses.origin_of(self.url))
        try:
            with closing(connect(parts.netloc, timeout=self.seconds)) as connection:
                connection.request("POST", target, query, headers)
                response = connection.getresponse()
                if response.status != 200:
                    raise TimestampError(f"{self.url} answered HTTP {response.status}")
                return response.read(MIB)
        except (OSError, http.client.HTTPException) as error:
            raise TimestampError(f"{self.url} did not answer ({type(error).__name__})") from None
