"""From the list and its checks to a ranking: the dead dropped, the doubles merged."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote, urlsplit

from aubebot.common.url_keys import site_key
from aubebot.policy import Policy
from aubebot.store import exclusions, sites
from aubebot.store.database import Database
from aubebot.store.sites import Site

_LEFT_OUT = ("dead", "excluded", "forbidden")
# Last week's check may have ended a day late, and this week's may have begun a day early.
_WEEK_AT_LEAST = 0.7


@dataclass(frozen=True)
class Place:
    position: int
    movement: int | None  # places gained since last week
    new: bool  # last week had a ranking, without this site
    name: str
    url: str
    final_url: str
    rank: int
    alive: bool | None
    outcome: str
    reason: str | None
    checked_at: datetime | None
    merged: list[str]  # the other listed addresses that lead here


def ranking(db: Database, policy: Policy) -> list[Place]:
    before = sites.earlier_ranking(db, policy.site_interval_seconds * _WEEK_AT_LEAST)
    groups: defaultdict[str, list[Site]] = defaultdict(list)
    excluded = exclusions.in_force(db).covering  # also since the last check
    for site in sites.listed(db):
        if not (site.outcome in _LEFT_OUT or excluded(site.url) or excluded(site.final_url)):
            groups[site_key(_home(site))].append(site)
    return [_place(n, key, group, before) for n, (key, group) in enumerate(groups.items(), 1)]


def positions(places: list[Place]) -> dict[str, int]:
    """What is kept of a ranking, to count next week's movement from."""
    return {
        site_key(url): place.position
        for place in reversed(places)
        for url in (place.url, place.final_url, *place.merged)
    }


def _place(position: int, key: str, group: list[Site], before: dict[str, int] | None) -> Place:
    # The best rank gives the place. The domain that the others lead to gives the face.
    face = min(group, key=lambda site: (not site.alive, site_key(site.url) != key))
    keys = {key, *(site_key(site.url) for site in group)}
    was = min((before[k] for k in keys if k in before), default=None) if before else None
    return Place(
        position=position,
        movement=None if was is None else was - position,
        new=before is not None and was is None,
        name=(None if _is_gated(face) else face.name) or key,
        url=face.url,
        final_url=_home(face),
        rank=group[0].rank,
        alive=face.alive,
        outcome=face.outcome or "unchecked",
        reason=face.reason,
        checked_at=face.checked_at,
        merged=[site.url for site in group if site is not face],
    )


def _home(site: Site) -> str:
    return site.url if _is_gated(site) else site.final_url or site.url


def _is_gated(site: Site) -> bool:
    """Whether it led to another host's consent or sign-in page, which names it as the way back.

    Many sites of one publisher can share such a page without being one site.
    """
    own, final = site_key(site.url), site.final_url or site.url
    query = unquote(unquote(urlsplit(final).query))
    return site_key(final) != own and f"//{own}" in query.replace("//www.", "//")
