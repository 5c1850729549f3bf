"""The installation's own signing keys, each made on first use and readable by its owner alone."""

import contextlib
import os
import tempfile
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from aubebot.common.errors import AubeBotError


def private_key(home: Path, name: str, create: bool = True) -> Ed25519PrivateKey:
    """The key in `home/keys/NAME.pem`. A damaged file is an error, never cause for a new key."""
    path = home / "keys" / f"{name}.pem"
    try:
        if create and not path.exists():
            _create(path)
        key: object = serialization.load_pem_private_key(path.read_bytes(), password=None)
    except OSError as error:
        raise AubeBotError(f"Cannot use the key {path}: {error.strerror}.") from error
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise AubeBotError(
            f"{path} is not an unencrypted Ed25519 key. Restore it, or remove it for a new one."
        )
    return key


def _create(path: Path) -> None:
    path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    pem = Ed25519PrivateKey.generate().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft:  # Made with mode 0600.
        draft.write(pem)
        draft.flush()
        os.fsync(draft.fileno())
        # A link appears whole and replaces nothing, so racing processes agree on the first key.
        with contextlib.suppress(FileExistsError):
            os.link(draft.name, path)
