"""The operator's say: keep, hide, rename or merge an entry, and reopen a site that refused."""

from typing import Any

from aubebot.common import addresses
from aubebot.common.errors import AubeBotError
from aubebot.common.url_keys import site_key
from aubebot.policy import Policy
from aubebot.sites.entries import Entry, entries
from aubebot.store import site_choices, site_closures, sites
from aubebot.store.database import Database


def choose(db: Database, typed: str, **changes: Any) -> Entry:
    """Change fields of the entry's `Choice`."""
    entry = _find(db, typed)
    entry.choice = entry.choice._replace(**changes)
    site_choices.save(db, entry.choice_keys, entry.choice)
    return entry


def merge(db: Database, typed: str, into: str) -> tuple[Entry, Entry]:
    part, whole = _find(db, typed), _find(db, into)
    if part.key == whole.key:
        raise AubeBotError(f"{typed} and {into} are one entry already.")
    if whole.held_out:
        raise AubeBotError(
            f"{whole.key} is held out ({whole.held_out}). First run: aubebot sites keep {whole.key}"
        )
    return choose(db, typed, merged_into=whole.key), whole


def reset(db: Database, typed: str) -> bool:
    """Forget what was chosen, also for a site that has left the list. False if nothing was."""
    key = _key(typed)
    keys = {key}
    for entry in entries(db):
        # Of a merged entry, only the part that was named.
        if named := next((one for one in (*entry.parts, entry) if key in one.keys), None):
            keys.update(named.choice_keys)
    return site_choices.forget(db, keys)


def reopen(db: Database, policy: Policy, typed: str) -> list[str]:
    """Lift the closures of the site, of the one that it leads to, and of icons on either."""
    if policy.on_refusal == "close":
        site_closures.add_missing(db)
    key = _key(typed)
    finals = (site.final_url for site in sites.listed(db) if site_key(site.url) == key)
    keys = {key, *map(site_key, filter(None, finals))}
    targets = [
        target
        for target in site_closures.in_force(db)
        if (site_key(target) if "/" in target else target) in keys
    ]
    site_closures.lift(db, targets)
    return targets


def _find(db: Database, typed: str) -> Entry:
    key = _key(typed)
    named = [entry for entry in entries(db) if key in entry.keys]
    if not named:
        raise AubeBotError(f"{key} is not in the ranking, nor held out. See: aubebot sites list")
    return min(named, key=lambda entry: entry.key != key)


def _key(typed: str) -> str:
    try:
        return site_key(addresses.typed(typed))
    except ValueError as error:
        raise AubeBotError(f"{typed!r} is not a site's address: {error}.") from None
