"""Search filters as people type them, on the command line or on the desk."""

import re

from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.common.moments import read_moment
from aubebot.store.search import Filters


def read(
    query: str,
    since: str | None = None,
    until: str | None = None,
    source: str | None = None,
    tag: str | None = None,
    language: str | None = None,
    collected_since: str | None = None,
) -> Filters:
    """An empty value is no filter."""
    if language and not re.fullmatch(r"[a-zA-Z]{2}([-_]\w+)?", language):
        raise AubeBotError(
            _("The language %(code)s is not a two-letter code such as fr.", code=repr(language))
        )
    filters = Filters(
        query,
        read_moment(since, end_of_day=False) if since else None,
        read_moment(until, end_of_day=True) if until else None,
        source or None,
        tag or None,
        language[:2].lower() if language else None,
        read_moment(collected_since, end_of_day=False) if collected_since else None,
    )
    if filters.since and filters.until and filters.since >= filters.until:
        raise AubeBotError(
            _("The period ends (%(until)s) before it starts (%(since)s).", until=until, since=since)
        )
    return filters
