"""May an item go to a model? Decided here, from every signal that the robot has read."""

from collections.abc import Iterable

from aubebot.common.addresses import origin_of
from aubebot.policy import Policy
from aubebot.reading.rules.robots import Rules
from aubebot.reading.rules.tdm import SiteRules
from aubebot.store import reservations, robots
from aubebot.store.database import Database


def withheld(db: Database, policy: Policy, item_ids: Iterable[int]) -> dict[int, str]:
    """Those of the items of which nothing may go to a model, not even the title, each with why.

    A reason is a clause, such as "it is a paid article".
    """
    reasons = {}
    for item in reservations.facts_of(db, item_ids):
        signals = (_by_site(db, policy, url) for url in (item.url, item.page_url, item.feed_url))
        if item.status == "paywalled":
            reasons[item.id] = "it is a paid article"
        elif item.status:
            reasons[item.id] = f"its text is reserved: {item.reason}"
        elif signal := next(filter(None, signals), None):
            reasons[item.id] = f"its text is reserved: {signal}"
    return reasons


def _by_site(db: Database, policy: Policy, url: str | None) -> str | None:
    if not url or policy.tdm == "off":
        return None
    _, file = robots.load_for(db, origin_of(url))
    if file and file.body and (signal := Rules(file.body, policy.token).reserves(url)):
        return signal
    _, file = robots.load_for(db, origin_of(url), "/.well-known/tdmrep.json")
    return SiteRules(file.body).reserves(url) if file and file.body else None
