"""Web Bot Auth: RFC 9421 signatures by which a site can tell the robot from an impostor."""

import base64
import hashlib
import json
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from http_message_signatures import HTTPMessageSigner, HTTPSignatureKeyResolver, algorithms

from aubebot.common.keys import private_key
from aubebot.policy import Policy

DIRECTORY_TYPE = "application/http-message-signatures-directory+json"


class Signer(HTTPSignatureKeyResolver):
    """`agent` is the origin that publishes the key. Times are seconds since the epoch."""

    def __init__(self, key: Ed25519PrivateKey, agent: str) -> None:
        self._key = key
        self._agent = agent
        self._signer = HTTPMessageSigner(signature_algorithm=algorithms.ED25519, key_resolver=self)
        self._jwk = {"kty": "OKP", "crv": "Ed25519", "x": _b64(key.public_key().public_bytes_raw())}
        canonical = json.dumps(self._jwk, sort_keys=True, separators=(",", ":"))
        self.key_id = _b64(hashlib.sha256(canonical.encode()).digest())  # RFC 7638

    @classmethod
    def of(cls, home: Path, policy: Policy) -> Self:
        return cls(private_key(home, "requests"), policy.key_origin)

    def resolve_private_key(self, key_id: str) -> Ed25519PrivateKey:
        return self._key

    def request_headers(
        self, origin: str, created: float, expires: float, nonce: bytes
    ) -> dict[str, str]:
        # A plain string: the later drafts' dictionary is not accepted by Cloudflare.
        headers = {"Signature-Agent": f'"{self._agent}"'}
        self._sign(
            SimpleNamespace(method="GET", url=origin, headers=headers),
            created,
            expires,
            covered_component_ids=("@authority", "signature-agent"),
            nonce=base64.b64encode(nonce).decode(),
            tag="web-bot-auth",
        )
        return headers

    def directory(self) -> bytes:
        """The public key, as a JSON Web Key Set."""
        keys = [{"kty": "OKP", "crv": "Ed25519", "kid": self.key_id} | self._jwk | {"use": "sig"}]
        return json.dumps({"keys": keys}, separators=(",", ":")).encode()

    def directory_headers(self, created: float, expires: float) -> dict[str, str]:
        """Served with the directory, these prove that its site holds the key."""
        digest = base64.b64encode(hashlib.sha256(self.directory()).digest()).decode()
        headers = {"Content-Type": DIRECTORY_TYPE, "Content-Digest": f"sha-256=:{digest}:"}
        request = SimpleNamespace(method="GET", url=self._agent, headers={})
        self._sign(
            SimpleNamespace(status_code=200, request=request, headers=headers),
            created,
            expires,
            covered_component_ids=('"@authority";req', "content-digest"),
            tag="http-message-signatures-directory",
            use_existing_digest=True,
        )
        return headers

    def _sign(self, message: object, created: float, expires: float, **options: Any) -> None:
        self._signer.sign(
            message,
            key_id=self.key_id,
            label="sig1",
            created=datetime.fromtimestamp(created, UTC),
            expires=datetime.fromtimestamp(expires, UTC),
            **options,
        )


def _b64(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()
