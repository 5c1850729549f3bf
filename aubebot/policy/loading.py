"""Find a policy file and follow its `extends`."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any

from aubebot.common.errors import AubeBotError
from aubebot.policy.model import Policy

SHIPPED = ("aubebot", "praha-x", "provena")
_WHO = {"token", "operator"}  # to change either is to be another robot


def load_policy(name_or_path: str) -> Policy:
    try:
        return Policy.from_values(_values(name_or_path, Path(), ()))
    except AubeBotError as error:
        raise AubeBotError(f"Policy {name_or_path}: {error}.") from None


def _values(name: str, folder: Path, heirs: tuple[Path, ...]) -> dict[str, Any]:
    path = (folder / Path(name).expanduser()).resolve()
    if path in heirs:
        raise AubeBotError(f"extends leads back to {name}")
    file = files("aubebot.policy") / f"{name}.toml" if name in SHIPPED else path
    try:
        values = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise AubeBotError(
            f"cannot read {path} ({error.strerror}); the shipped policies are {', '.join(SHIPPED)}"
        ) from None
    except ValueError as error:
        raise AubeBotError(f"{name} is not TOML in UTF-8: {error}") from None
    parent = values.pop("extends", None)
    if parent is None:
        return values
    if not isinstance(parent, str):
        raise AubeBotError(f"extends must be a policy's name or path, not {parent!r}")
    inherited = _values(parent, path.parent, (*heirs, path))
    if any(key in inherited and inherited[key] != values[key] for key in _WHO & values.keys()):
        inherited = {key: inherited[key] for key in inherited.keys() - Policy.identity()}
    return inherited | values
