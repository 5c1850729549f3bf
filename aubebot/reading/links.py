"""An entry's link, and the page that it stands for."""

import re
from urllib.parse import urljoin

from aubebot import addresses

_TRACKING = re.compile(r"(?i)(utm_\w+|xtor|fbclid|gclid|mc_[ce]id|at_(medium|campaign))(=|$)")


def clean_link(link: str, base: str) -> str | None:
    """`link` made absolute, without tracking parameters. None if it is no web address."""
    try:
        url = _without_tracking(urljoin(base, link.strip()))
        addresses.normal(url)
    except ValueError:
        return None
    return url


def page_key(url: str) -> str:
    """The one spelling under which a page counts as read."""
    return addresses.normal(_without_tracking(url))


def _without_tracking(url: str) -> str:
    rest, _, fragment = url.partition("#")
    path, _, query = rest.partition("?")
    kept = "&".join(pair for pair in query.split("&") if not _TRACKING.match(pair))
    fragment = "" if _TRACKING.match(fragment) else fragment
    return path + (f"?{kept}" if kept else "") + (f"#{fragment}" if fragment else "")
