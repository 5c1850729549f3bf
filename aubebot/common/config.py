"""The settings of an installation, from the environment or from Scrapy."""

import ipaddress
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from platformdirs import user_data_path

from aubebot.common.errors import AubeBotError

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


@dataclass(frozen=True)
class Config:
    database_url: str | None = field(repr=False)  # it may hold a password
    home: Path
    policy: str
    trusted_networks: tuple[Network, ...]
    groups_stories: bool = True  # whether a run groups its new items

    @classmethod
    def read(cls, values: Mapping[str, Any] = os.environ) -> Self:
        home = values.get("AUBEBOT_HOME")
        return cls(
            database_url=values.get("AUBEBOT_DATABASE_URL") or None,
            home=Path(home).expanduser().resolve() if home else _default_home(),
            policy=values.get("AUBEBOT_POLICY") or "aubebot",
            trusted_networks=_networks(values.get("AUBEBOT_TRUSTED_NETWORKS") or ""),
            groups_stories=_is_on(values.get("AUBEBOT_STORIES") or "on"),
        )


def _default_home() -> Path:
    return Path("/var/lib/aubebot") if os.geteuid() == 0 else user_data_path("aubebot")


def _is_on(text: str) -> bool:
    if text.lower() not in ("on", "off"):
        raise AubeBotError(f"AUBEBOT_STORIES is on or off, not {text!r}.")
    return text.lower() == "on"


def _networks(text: str) -> tuple[Network, ...]:
    try:
        return tuple(ipaddress.ip_network(part.strip()) for part in text.split(",") if part.strip())
    except ValueError as error:
        raise AubeBotError(f"AUBEBOT_TRUSTED_NETWORKS: {error}") from None
