"""Checks a package against its signed manifest. Nothing in it is unpacked or trusted."""

import base64
import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, Literal

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from aubebot.common.errors import AubeBotError
from aubebot.common.limits import MIB
from aubebot.evidence import archive, layout, timestamp
from aubebot.evidence.layout import CUSTODY, MANIFEST, SEAL, WARC
from aubebot.evidence.timestamp import Certificates, TimestampError

_MEMBERS = 100_000
_JSON_BYTES = 16 * MIB
_DETAILS = 10  # findings inside one file
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_MALFORMED = (
    *_UNREADABLE,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    UnsupportedAlgorithm,
)


@dataclass
class Verdict:
    problems: list[str] = field(default_factory=list)
    signer: str | None = None  # the fingerprint of the key, if the signature holds
    created: str | None = None
    timestamp: Literal["none", "checked", "unchecked", "invalid"] = "none"
    timestamp_fault: str | None = None  # why it is invalid
    stamped_at: datetime | None = None  # these two only if it is checked
    stamped_by: str | None = None
    files: int = 0
    report_sha256: str | None = None  # of the PDF, to hold a filed copy against
    evidence: dict[str, Any] = field(default_factory=dict)  # the job, as the manifest sums it up


def public_key(pem: bytes) -> Ed25519PublicKey:
    key = load_pem_public_key(pem)
    if not isinstance(key, Ed25519PublicKey):
        raise ValueError("not an Ed25519 key")
    return key


def verify(path: Path, signer: str | None = None, trusted: Certificates | None = None) -> Verdict:
    """`signer` is the fingerprint of the only key to accept, and `trusted` the only authorities."""
    verdict = Verdict()
    try:
        package = zipfile.ZipFile(path)
    except _MALFORMED as error:
        cause = getattr(error, "strerror", None) or "it is not a whole zip file"
        raise AubeBotError(f"{path} cannot be verified: {cause}.") from None
    with package, path.open("rb") as file:
        _refuse_bomb(package, path)
        verdict.problems += archive.ambiguities(package, file)
        verdict.problems += _check(package, verdict, trusted)
    if signer and verdict.signer and verdict.signer != signer:
        verdict.problems.append(f"signed by another key than the one given, {signer}")
    return verdict


def _refuse_bomb(package: zipfile.ZipFile, path: Path) -> None:
    members = package.infolist()
    swollen = sum(member.file_size for member in members) > 256 * MIB + 10 * path.stat().st_size
    plain = all(m.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members)
    if swollen or not plain or len(members) > _MEMBERS:
        raise AubeBotError(
            f"{path} is no evidence package: it has too many files, is compressed in another way, "
            "or unpacks to far more than its size."
        )


def _check(
    package: zipfile.ZipFile, verdict: Verdict, trusted: Certificates | None
) -> Iterator[str]:
    if missing := [name for name in (MANIFEST, SEAL) if name not in package.namelist()]:
        yield from (f"removed: {name}, so the package is not signed" for name in missing)
        return
    try:
        raw = _read(package, MANIFEST)
        manifest = json.loads(raw)
        listed = {str(r["path"]): (r["hash"], r["bytes"]) for r in manifest["resources"]}
    except _MALFORMED:
        yield f"changed: {MANIFEST} cannot be read"
        return
    evidence = manifest.get("evidence")
    verdict.evidence = evidence if isinstance(evidence, dict) else {}
    verdict.created, verdict.files = str(manifest.get("created")), len(listed)
    if layout.PDF in listed:
        verdict.report_sha256 = str(listed[layout.PDF][0]).removeprefix("sha256:")
    try:
        yield from _check_seal(_read(package, SEAL), raw, verdict, trusted)
    except _MALFORMED:
        yield f"changed: {SEAL} holds no readable signature"
    yield from _check_members(package, listed)
    try:
        yield from islice(_check_custody(package, listed, verdict.evidence["custody"]), _DETAILS)
    except _MALFORMED:
        yield f"changed: {CUSTODY} cannot be followed to its end"


def _read(package: zipfile.ZipFile, name: str) -> bytes:
    with package.open(name) as file:
        data = file.read(_JSON_BYTES + 1)
    if len(data) > _JSON_BYTES:
        raise ValueError("too large")
    return data


def _check_seal(
    raw: bytes, manifest: bytes, verdict: Verdict, trusted: Certificates | None
) -> Iterator[str]:
    """No signature covers the seal itself, so each of its bytes must follow from what is signed."""
    seal = json.loads(raw)
    key, signature = public_key(seal["publicKey"].encode()), base64.b64decode(seal["signature"])
    if not _is_signed(key, signature, manifest):
        suspect = SEAL if seal["hash"] == f"sha256:{layout.sha256(manifest)}" else MANIFEST
        yield f"changed: {suspect} (the signature in {SEAL} does not match the manifest)"
        return
    verdict.signer = layout.fingerprint(key)
    if verdict.evidence.get("signer") != verdict.signer:
        yield f"changed: {SEAL} is signed by another key than the manifest names"
    stamp = None
    if verdict.evidence.get("timestamp_authority"):
        if "timestamp" not in seal:
            yield f"removed: the timestamp in {SEAL}"
            return
        stamp = base64.b64decode(seal["timestamp"]), base64.b64decode(seal["timestampSignature"])
        if _is_signed(key, stamp[1], stamp[0]):
            _check_timestamp(stamp[0], manifest, verdict, trusted)
        else:
            yield f"changed: the timestamp in {SEAL} is not the one that the signer received"
    if raw != layout.seal(manifest, key, signature, stamp):
        yield f"changed: {SEAL}"


def _check_timestamp(
    reply: bytes, manifest: bytes, verdict: Verdict, trusted: Certificates | None
) -> None:
    job_ended = datetime.fromisoformat(str(verdict.created))
    try:
        checked = timestamp.check(reply, manifest, job_ended, trusted)
    except TimestampError as error:
        verdict.timestamp, verdict.timestamp_fault = "invalid", str(error)
        return
    verdict.timestamp = "checked" if checked else "unchecked"
    if checked:
        verdict.stamped_at, verdict.stamped_by = checked.time, checked.authority


def _is_signed(key: Ed25519PublicKey, signature: bytes, data: bytes) -> bool:
    try:
        key.verify(signature, data)
    except InvalidSignature:
        return False
    return True


def _check_members(package: zipfile.ZipFile, listed: dict[str, Any]) -> Iterator[str]:
    places = {name: place for place, name in enumerate([*listed, MANIFEST, SEAL])}
    present = dict.fromkeys(package.namelist())
    yield from (f"added: {name}" for name in present if name not in places)
    for name, (digest, size) in listed.items():
        if name not in present:
            yield f"removed: {name}"
        elif package.getinfo(name).file_size != size or _hash(package, name) != digest:
            yield f"changed: {name}"
    for before, after in pairwise(name for name in present if name in places):
        if places[before] > places[after]:
            yield f"reordered: {before} now comes before {after}"


def _hash(package: zipfile.ZipFile, name: str) -> str | None:
    try:
        with package.open(name) as file:
            digest = hashlib.sha256()
            while data := file.read(MIB):
                digest.update(data)
        return f"sha256:{digest.hexdigest()}"
    except _UNREADABLE:
        return None


def _check_custody(
    package: zipfile.ZipFile, listed: dict[str, Any], stated: dict[str, Any]
) -> Iterator[str]:
    """Follow the chain, and hold each artifact and WARC record against its entry."""
    if not {CUSTODY, WARC} <= set(package.namelist()):
        yield from (f"removed: {name}" for name in (CUSTODY, WARC) if name not in listed)
        return
    link, number, records = layout.FIRST_LINK, 0, []
    with package.open(CUSTODY) as log:
        for line in iter(lambda: log.readline(_JSON_BYTES), b""):
            entry = json.loads(line)
            if entry["n"] != number + 1:
                yield f"reordered or removed: in {CUSTODY}, entry {entry['n']} follows {number}"
            elif entry["previous"] != link:
                yield f"changed: in {CUSTODY}, the chain breaks between {number} and {number + 1}"
            link, number = layout.sha256(line), entry["n"]
            if "path" in entry and listed.get(entry["path"], [0])[0] != f"sha256:{entry['sha256']}":
                yield f"changed: {entry['path']} is not what custody entry {number} recorded"
            if "record" in entry:
                records.append((entry["record"], f"{entry['event']} {entry.get('url', '')}"))
    if (number, link) != (stated["entries"], stated["last"]):
        yield f"changed: {CUSTODY} does not end with the entry that the manifest names"
    yield from _check_records(package, records)


def _check_records(package: zipfile.ZipFile, records: list[tuple[Any, str]]) -> Iterator[str]:
    with package.open(WARC) as warc:
        for record, what in sorted(records, key=lambda pair: pair[0]["offset"]):
            digest, left = hashlib.sha256(), record["length"]
            try:
                while left > 0 and (data := warc.read(min(left, MIB))):
                    digest.update(data)
                    left -= len(data)
            except _UNREADABLE:
                return  # its checksum fails, which has been reported
            if digest.hexdigest() != record["sha256"]:
                yield f"changed, moved or removed: in {WARC}, first of all the record of: {what}"
                return
        if warc.read(1):
            yield f"added: in {WARC}, a record that the custody log does not have"
