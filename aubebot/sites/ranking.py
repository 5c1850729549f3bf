"""The entries that are shown, each with its place and its movement since last week."""

from dataclasses import dataclass
from datetime import datetime

from aubebot.policy import Policy
from aubebot.sites.entries import Entry, entries, home_of
from aubebot.store import sites
from aubebot.store.database import Database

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
    merged: list[str]  # the other listed addresses that lead here, or were merged into it


def ranking(db: Database, policy: Policy) -> list[Place]:
    every = entries(db)
    stored = sites.earlier_ranking(db, policy.site_interval_seconds * _WEEK_AT_LEAST)
    before = None if stored is None else _earlier_positions(every, stored)
    shown = (entry for entry in every if not entry.held_out)
    return [_place(position, entry, before) for position, entry in enumerate(shown, 1)]


def positions(db: Database) -> dict[str, int]:
    """What is kept to count next week's movement from: also what the operator may yet show."""
    working = [entry for entry in entries(db) if not entry.is_dropped]
    return {key: n for n, entry in reversed(list(enumerate(working, 1))) for key in entry.keys}


def _earlier_positions(every: list[Entry], stored: dict[str, int]) -> dict[Entry, int]:
    """Counted again without what is held out or merged today, so that a choice moves nobody."""
    olds = {entry: {stored[key] for key in entry.keys if key in stored} for entry in every}
    best = {entry: min(old) for entry, old in olds.items() if old and not entry.held_out}
    gone = {n for entry, old in olds.items() if not entry.is_dropped for n in old}
    counted = sorted(set(stored.values()) - gone | set(best.values()))
    recounted = {old: position for position, old in enumerate(counted, 1)}
    return {entry: recounted[old] for entry, old in best.items()}


def _place(position: int, entry: Entry, before: dict[Entry, int] | None) -> Place:
    face, was = entry.face, before.get(entry) if before else None
    return Place(
        position=position,
        movement=None if was is None else was - position,
        new=before is not None and was is None,
        name=entry.name,
        url=face.url,
        final_url=home_of(face),
        rank=entry.sites[0].rank,
        alive=face.alive,
        outcome=face.outcome or "unchecked",
        reason=face.reason,
        checked_at=face.checked_at,
        merged=[site.url for site in entry.sites if site is not face],
    )
