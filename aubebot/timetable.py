"""When each source is due."""

from aubebot.line.clock import MARGIN_SECONDS
from aubebot.policy import Policy
from aubebot.store.reads import Source


def due_at(source: Source, policy: Policy) -> float:
    """The earliest time at which the source may be read. 0 for one that never was."""
    if source.resume:
        return 0  # the rest of a read that has begun
    due = 0.0
    if source.last_read_at is not None:
        hint = min(source.hint_seconds, policy.max_hint_seconds)
        wait = max(policy.backoff_seconds(source.failures), hint)
        due = source.last_read_at + wait + MARGIN_SECONDS
    # One miss at robots.txt is tried again by the next run. After that, a dead host backs off like
    # a failing feed, and a ban is looked at once an interval.
    if source.misses > 1 and source.last_tried_at is not None:
        doublings = source.misses - 1 if source.outcome == "unreached" else 0
        due = max(due, source.last_tried_at + policy.backoff_seconds(doublings))
    return due
