"""Other people's components may look at requests and answers. What they make or change is refused.

Each refusal is logged and makes the run exit 1. The rest of the run goes on.
"""

import logging

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from aubebot.common.addresses import host_of
from aubebot.line import seal
from aubebot.line.fetch import Outcome, Stop, fetch_of
from aubebot.line.stats import Stats

logger = logging.getLogger(__name__)

REFUSED = "components/refused"


def check_origin(request: Request, stats: Stats) -> None:
    """Raise Stop unless one of our spiders made `request`, and it has not been sent already."""
    if not seal.is_on(request) or fetch_of(request).exchange:
        raise Stop("forbidden", _refuse(request, "another component made it", stats))


def check_unchanged(request: Request, stats: Stats) -> None:
    if parts := seal.changes(request):
        reason = f"another component changed its {' and '.join(parts)}"
        outcome: Outcome = "failed" if fetch_of(request).exchange else "postponed"  # if recorded
        raise Stop(outcome, _refuse(request, reason, stats), transient=True)


def objection(request: Request, ending: object, stats: Stats) -> Stop | None:
    """What to give the spider in place of `ending`, if the middlewares did not end as ours do."""
    was_sent = fetch_of(request).exchange is not None
    if isinstance(ending, Stop):
        if ending.response is None or _is_genuine(ending.response):
            return None
    elif isinstance(ending, IgnoreRequest):  # dropping a request breaks no promise
        return Stop("failed" if was_sent else "postponed", "another component dropped it")
    elif was_sent and (isinstance(ending, Exception) or _is_genuine(ending)):
        return None
    if was_sent:
        reason = _refuse(request, "another component changed or replaced its answer", stats)
        return Stop("failed", reason, transient=True)
    return Stop("postponed", _refuse(request, "another component replaced or answered it", stats))


def _is_genuine(answer: object) -> bool:
    return isinstance(answer, Response) and seal.is_on(answer) and not seal.changes(answer)


def _refuse(request: Request, reason: str, stats: Stats) -> str:
    # The host alone: the rest of somebody else's address may hold a secret.
    logger.error("A request to %s was refused: %s.", host_of(request.url), reason)
    stats.count(REFUSED)
    return reason
