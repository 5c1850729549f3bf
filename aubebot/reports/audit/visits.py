"""What a site's owner is shown beside the findings: who came, for what, and under which rules."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from aubebot.reports.audit.robots_file import binding_lines
from aubebot.reports.audit.span import Span


class RobotsText(NamedTuple):
    url: str
    first: datetime
    last: datetime
    lines: list[str]


@dataclass(frozen=True)
class SiteRecord:
    name: str
    robots: list[Any]  # the rows of queries/_robots.sql
    visits: list[Any]  # the rows of queries/_visits.sql
    robots_texts: list[RobotsText]
    others: list[str]  # for the operator: other people's sites under that name


def site_record(span: Span) -> SiteRecord:
    assert span.site
    return SiteRecord(
        name=span.site.name,
        robots=span.rows("_robots"),
        visits=span.rows("_visits"),
        robots_texts=[
            RobotsText(row.url, row.first, row.last, binding_lines(row.body, row.token))
            for row in span.rows("_obeyed")
        ],
        others=span.site.others,
    )
