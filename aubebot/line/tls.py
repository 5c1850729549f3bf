"""Certificates are always verified. A failure says what the site's owner should mend."""

import ssl
from functools import cache

import certifi

_BAD_CERTIFICATE = "bad certificate"
_FAILED = "the TLS handshake failed"
_SEND_THE_CHAIN = (
    "the site's owner should have the server send the full chain, with its intermediate "
    "certificate, from a public authority"
)
_GET_A_PUBLIC_ONE = "the site's owner should get a certificate from a public authority"
_GET_A_STRONGER_ONE = "the site's owner should replace it with a stronger one"
_NAME_THIS_HOST = "the site's owner should get one that names this host"
# By OpenSSL's X509_V_ERR code.
_CERTIFICATE_ADVICE = {
    2: _SEND_THE_CHAIN,
    9: "unless this machine's clock is wrong, the site's owner should replace it",
    10: "unless this machine's clock is wrong, the site's owner should renew it",
    18: _GET_A_PUBLIC_ONE,
    19: _GET_A_PUBLIC_ONE,
    20: _SEND_THE_CHAIN,
    21: _SEND_THE_CHAIN,
    62: _NAME_THIS_HOST,
    64: _NAME_THIS_HOST,
    66: _GET_A_STRONGER_ONE,
    67: _GET_A_STRONGER_ONE,
    68: _GET_A_STRONGER_ONE,
}
# Parts of OpenSSL's reasons.
_TOO_OLD = (
    "HANDSHAKE_FAILURE",
    "INSUFFICIENT_SECURITY",
    "KEY_TOO_SMALL",
    "LEGACY",
    "PROTOCOL_VERSION",
    "UNSUPPORTED_PROTOCOL",
    "WRONG_SIGNATURE_TYPE",
)
_MODERNISE = "the site's owner should enable TLS 1.2 or later with a current cipher (ECDHE and AES)"


@cache
def context() -> ssl.SSLContext:
    context = ssl.create_default_context()  # the system's authorities, or SSL_CERT_FILE
    if not context.cert_store_stats()["x509_ca"]:
        context.load_verify_locations(certifi.where())
    return context


def is_answer(reason: str) -> bool:
    """Whether `reason` is what `explain` says of a server that took part in the handshake."""
    return reason.startswith((_BAD_CERTIFICATE, _FAILED))


def browsers_may_accept(reason: str) -> bool:
    """They fetch a missing intermediate certificate themselves, and allow older ciphers."""
    return reason.endswith((_SEND_THE_CHAIN, _MODERNISE))


def explain(error: OSError) -> str:
    """Why a handshake failed."""
    if isinstance(error, ssl.SSLCertVerificationError):
        advice = _CERTIFICATE_ADVICE.get(error.verify_code, "the site's owner should replace it")
        return f"{_BAD_CERTIFICATE}: {error.verify_message.rstrip('.')}; {advice}"
    if not (reason := getattr(error, "reason", None)):
        # Some servers that share no cipher with us hang up without saying so.
        return f"the server hung up during the TLS handshake; if it always does, {_MODERNISE}"
    failed = f"{_FAILED}: {reason.lower().replace('_', ' ')}"
    if any(part in reason for part in _TOO_OLD):
        return f"{failed}; {_MODERNISE}"
    if reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
        return f"{failed}; this port may be speaking plain HTTP"
    return failed
