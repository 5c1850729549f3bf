"""How a source stands, in a word and a sentence."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from aubebot.common.addresses import host_of
from aubebot.common.language import _
from aubebot.newsroom.desk import reasons
from aubebot.store import exclusions, hosts
from aubebot.store.database import Database


@dataclass(frozen=True)
class Standing:
    tone: str
    label: str
    why: str = ""
    is_read: bool = True  # the robot will try it again by itself
    paused_until: datetime | None = None  # its whole site
    pause_asked: bool = False  # by the site, and not the robot's own choice


def of_sources(db: Database, sources: Sequence[Any]) -> dict[int, Standing]:
    excluded = exclusions.in_force(db)
    known = hosts.load(db, [host_of(source.url) for source in sources])
    return {
        source.id: _out_of_service(source, excluded.covering(source.url))
        or _in_service(source, known[host_of(source.url)])
        for source in sources
    }


def _out_of_service(source: Any, exclusion: str | None) -> Standing | None:
    if source.removed_at:
        return Standing("plain", _("removed"), _("It was taken off the list."), is_read=False)
    if exclusion:
        why = _("The operator has excluded %(site)s.", site=exclusion)
        return Standing("plain", _("excluded"), why, is_read=False)
    if source.state == "paused":
        return Standing("plain", _("paused"), is_read=False)
    if source.state == "closed":
        return Standing("bad", _("closed"), reasons.of_read(source.last_error), is_read=False)
    if source.is_set_aside:
        return Standing("bad", _("set aside"), reasons.of_read(source.last_error), is_read=False)
    return None


def _in_service(source: Any, host: hosts.Host) -> Standing:
    until = max(host.paused_until, source.held_until.timestamp() if source.held_until else 0)
    pause = datetime.fromtimestamp(until, UTC) if until > time.time() else None
    asked = host.pause_asked and until == host.paused_until
    if source.last_error:
        why = reasons.of_read(source.last_error) or _("The feed could not be read.")
        if source.outcome == "excluded":  # by its IP address, or no longer
            return Standing("plain", _("excluded at the last try"), why)
        label = _("banned") if source.outcome == "disallowed" else _("failing")
        return Standing("bad", label, why, paused_until=pause, pause_asked=asked)
    if pause:
        return Standing("wait", _("waiting"), paused_until=pause, pause_asked=asked)
    return Standing("good", _("active")) if source.outcome else Standing("wait", _("not read yet"))
