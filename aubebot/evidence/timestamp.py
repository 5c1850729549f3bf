"""RFC 3161: an authority's word that the manifest existed at a given time."""

import http.client
import secrets
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from asn1crypto import tsp

from aubebot.common import addresses
from aubebot.common.errors import AubeBotError
from aubebot.common.limits import MIB


class TimestampError(Exception):
    pass


@dataclass(frozen=True)
class Authority:
    """The operator's own choice of service, so it is not crawled: it gets one POST, with a hash."""

    url: str
    user_agent: str
    seconds: float

    @staticmethod
    def address(text: str) -> str:
        try:
            return addresses.typed(text)
        except ValueError as error:
            raise AubeBotError(f"AUBEBOT_TIMESTAMP_URL: {error}.") from None

    def stamp(self, digest: bytes) -> bytes:
        """The reply as it came."""
        nonce = secrets.randbits(63)
        imprint = {"hash_algorithm": {"algorithm": "sha256"}, "hashed_message": digest}
        query = {"version": "v1", "message_imprint": imprint, "nonce": nonce, "cert_req": True}
        reply = self._post(tsp.TimeStampReq(query).dump())
        if _statement(reply, digest)["nonce"] != nonce:
            raise TimestampError("the authority answered another request")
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


def stated_time(reply: bytes, digest: bytes) -> datetime:
    """The time that `reply` gives for `digest`. Whether to trust its signer is for `openssl ts`."""
    time: datetime = _statement(reply, digest)["gen_time"]
    return time


def _statement(reply: bytes, digest: bytes) -> Any:
    try:
        token = tsp.TimeStampResp.load(reply)["time_stamp_token"]
        statement = token["content"]["encap_content_info"]["content"].parsed.native
        stamped = statement["message_imprint"]["hashed_message"]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise TimestampError("the authority's reply holds no timestamp") from None
    if stamped != digest:
        raise TimestampError("the timestamp is for another manifest")
    return statement
