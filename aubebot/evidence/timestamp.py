"""RFC 3161: an authority's word that the manifest existed at a given time, and its checking."""

import asyncio
import hashlib
import logging
import ssl
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

import certifi
from asn1crypto import cms, pem, tsp, x509
from cryptography.utils import CryptographyDeprecationWarning

from aubebot.common.errors import AubeBotError

# How far a timestamp may lie from the job's end: clocks differ, and a large job is slow to seal.
EARLIEST = timedelta(minutes=-5)
LATEST = timedelta(minutes=30)

Certificates = list[x509.Certificate]


class TimestampError(Exception):
    pass


@dataclass(frozen=True)
class Timestamp:
    """One whose signature, chain and time have all been checked."""

    time: datetime
    authority: str  # as its certificate names it


def read_certificates(path: Path) -> Certificates:
    """From a file in PEM or DER."""
    try:
        data = path.expanduser().read_bytes()
        blocks = [("CERTIFICATE", None, data)]
        if pem.detect(data):
            blocks = pem.unarmor(data[data.index(b"-----BEGIN") :], multiple=True)
        found = [x509.Certificate.load(der) for kind, _, der in blocks if kind == "CERTIFICATE"]
        if found and all(certificate.subject is not None for certificate in found):
            return found
    except OSError as error:
        raise AubeBotError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, TypeError, KeyError):
        pass
    raise AubeBotError(f"{path} holds no certificate of a timestamp authority, in PEM or DER.")


def check(
    reply: bytes,
    manifest: bytes,
    job_ended: datetime,
    trusted: Certificates | None,
    nonce: int | None = None,
) -> Timestamp | None:
    """Raises TimestampError for a false timestamp, or one from another authority than `trusted`.

    Without `trusted`, the system's authorities decide. None means that they do not know its
    signer: it may be good, but anybody could have made it.
    """
    token, statement = _parse(reply)
    imprint, time = statement["message_imprint"], statement["gen_time"]
    if imprint["hashed_message"] != hashlib.sha256(manifest).digest():
        raise TimestampError("it is for another manifest")
    if nonce not in (None, statement["nonce"]):
        raise TimestampError("it answers another request")
    authority = _known_signer(token, manifest, time, trusted)
    if time < job_ended + EARLIEST:
        raise TimestampError("it is dated before the capture, so a clock is wrong")
    if time > job_ended + LATEST:
        raise TimestampError("it is dated long after the capture, so it does not confirm its time")
    if trusted and not authority:
        raise TimestampError("its signer has no valid chain to the certificate given")
    return Timestamp(time, authority) if authority else None


@cache
def validator() -> Callable[..., Any]:
    """Slow to import, and most packages have no timestamp."""
    for name in ("pyhanko", "pyhanko_certvalidator"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # or each failed check is a traceback
    warnings.filterwarnings("ignore", category=CryptographyDeprecationWarning, module="pyhanko")
    from pyhanko.sign.validation.generic_cms import validate_tst_signed_data

    return validate_tst_signed_data


def _parse(reply: bytes) -> tuple[cms.SignedData, dict[str, Any]]:
    try:
        response = tsp.TimeStampResp.load(reply)
        token = response["time_stamp_token"]["content"]
        statement = token["encap_content_info"]["content"].parsed.native
        granted = response["status"]["status"].native in ("granted", "granted_with_mods")
        if granted and statement["gen_time"].tzinfo:
            return token, statement
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    raise TimestampError("the authority's reply holds no timestamp")


def _known_signer(
    token: cms.SignedData, manifest: bytes, time: datetime, trusted: Certificates | None
) -> str | None:
    """Check the signature. Returns the signer's name, if its chain was good at that time."""
    validate = validator()
    from pyhanko_certvalidator import ValidationContext

    def digest(algorithm: str) -> bytes:
        return hashlib.new(algorithm, manifest).digest()

    system = Path(ssl.get_default_verify_paths().cafile or certifi.where())
    context = ValidationContext(trust_roots=trusted or read_certificates(system), moment=time)
    try:
        if token["signer_infos"] and not token["certificates"]:
            if not trusted:
                return None
            token["certificates"] = trusted
        status = asyncio.run(validate(token, context, digest))
        signer = status["signing_cert"]
        purposes = signer.extended_key_usage_value
    except Exception:  # the library has no one error for a malformed token
        raise TimestampError("it has no signature that can be checked") from None
    if not (status["intact"] and status["valid"]):
        raise TimestampError("its signature does not match")
    if not (purposes and "time_stamping" in purposes.native):
        raise TimestampError("its signer's certificate is not one for timestamps")
    # The library does not hold a certificate to its dates when that very one is trusted.
    if not signer.not_valid_before <= time <= signer.not_valid_after:
        raise TimestampError("its signer's certificate was not valid at its time")
    if status["trust_problem_indic"] or not status["validation_path"]:
        return None
    return str(signer.subject.human_friendly)
