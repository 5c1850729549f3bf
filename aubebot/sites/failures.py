"""What a failed check says about a site, when it is tried again, and when the site is dropped."""

from collections.abc import Sequence

from aubebot.line import tls
from aubebot.line.clock import MARGIN_SECONDS
from aubebot.line.fetch import Stop
from aubebot.policy import Policy
from aubebot.store.sites import Failed, Site

# A visitor would have fared no better: there was an error page, or no answer at all.
UNUSABLE = ("broken", "dead")
FAILURES = ("unverified", *UNUSABLE)


def answer_outcome(stop: Stop, status: int | None) -> str:
    """What the site is if it goes on like this. `status` is that of the answer, if one came."""
    if stop.outcome == "unreached" and isinstance(stop.__cause__, Stop):
        return _without_robots_txt(stop.__cause__)
    if stop.outcome != "failed":
        return stop.outcome
    # The server has answered for robots.txt, so it is not dead.
    return "broken" if status is None or status in (404, 410) or status >= 500 else "unverified"


def _without_robots_txt(stop: Stop) -> str:
    if stop.outcome != "failed":
        return stop.outcome
    if stop.answered:  # no visitor needs that file
        return "unverified"
    if tls.is_answer(stop.reason):
        return "unverified" if tls.browsers_may_accept(stop.reason) else "broken"
    return "dead"


def site_outcome(site: Site, earlier: Sequence[Failed], outcome: str, policy: Policy) -> str:
    """The answer's `outcome`, unless that would drop a site that has tries left."""
    if outcome not in UNUSABLE or site.outcome in UNUSABLE:
        return outcome
    tries = policy.site_retries + 1
    latest = [*(failure.outcome for failure in earlier), outcome][-tries:]
    return outcome if sum(each in UNUSABLE for each in latest) == tries else "failing"


def next_try(times: Sequence[float], policy: Policy) -> float:
    """After tries at `times`, oldest first: on a later day, and only so often in any interval."""
    tries = policy.site_retries + 1
    window_opens = times[-tries] + policy.site_interval_seconds if len(times) >= tries else 0
    return max(window_opens, max(times, default=0) + policy.site_retry_seconds) + MARGIN_SECONDS
