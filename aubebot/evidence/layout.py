"""What the writer of a package and its verifier agree on."""

import base64
import hashlib
import json
from datetime import UTC, datetime
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

# `wacz validate` allows no other file at the top, and none deeper than one folder.
MANIFEST = "datapackage.json"
SEAL = "datapackage-digest.json"
WARC = "archive/data.warc.gz"
INDEX = "indexes/index.cdx"
PAGES = "pages/pages.jsonl"
CUSTODY = "evidence/custody.jsonl"
SUMMARY = "evidence/job.json"
REPORT = "evidence/report.html"
PDF = "evidence/report.pdf"
PUBLIC_KEY = "evidence/signer.pem"
SUMS = "evidence/sha256sums.txt"

FIRST_LINK = "0" * 64  # what the custody log's first line gives as the hash of the line before


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def as_json(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=2).encode(errors="replace") + b"\n"


def as_line(value: Any) -> bytes:
    return json.dumps(value).encode() + b"\n"


def as_time(seconds: float) -> str:
    moment = datetime.fromtimestamp(seconds, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def as_pem(key: Ed25519PublicKey) -> bytes:
    return key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)


def fingerprint(key: Ed25519PublicKey) -> str:
    """What `openssl pkey -pubin -outform DER | sha256sum` prints."""
    return sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo))


def seal(
    manifest: bytes, key: Ed25519PublicKey, signature: bytes, stamp: tuple[bytes, bytes] | None
) -> bytes:
    """`stamp` is an authority's reply, and our signature of that.

    Not WACZ's `signedData`, which readers take to be ECDSA.
    """
    binary = {"signature": signature}
    if stamp:
        binary["timestamp"], binary["timestampSignature"] = stamp
    about = {
        "path": MANIFEST,
        "hash": f"sha256:{sha256(manifest)}",
        "publicKey": as_pem(key).decode(),
    }
    return as_json(about | {name: base64.b64encode(data).decode() for name, data in binary.items()})
