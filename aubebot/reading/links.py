"""An entry's link, and the page that it stands for."""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urljoin

from aubebot.common import limits
from aubebot.common.url_keys import page_key, site_key, without_tracking
from aubebot.reading.text import one_line

# Click counters that carry the article's own address.
_PROXY = re.compile(
    r"""(?ix)https?://(?:
        (?:(?:www|news)\.google\.[a-z.]{2,6}/(?:news/)?url | www\.bing\.com/news/apiclick\.aspx
           | lm?\.facebook\.com/l\.php)
        \?(?:[^#]*&)?(?:url|q|u)=(?P<escaped>http[^&#]+)
        | redir\.folha\.com\.br/[^*]*\*(?P<plain>http.+)
    )"""
)
_ESCAPED_AMPERSAND = re.compile(r"&(?:amp;|#0*38;|#x26;)+")
_ABSOLUTE = re.compile(r"(?i)https?://")
# Where a site sends a visitor instead of the article: its front page, a consent or a login page.
_DETOUR = re.compile(
    r"(?i)https?://(?:(?:consent|guce|login|idp|sso|auth|accounts?)\.|[^/]+/$"
    r"|[^?]+/(?:consent|login|signin|subscribe|abonnement)/?(?:\?|$))"
)


def clean_link(link: str, base: str) -> str | None:
    """`link` made absolute, without tracking parameters. None if it is no web address."""
    link = link.strip()
    if not link or len(link) > limits.ADDRESS_CHARS * 4:
        return None
    link = _ESCAPED_AMPERSAND.sub("&", re.sub(r"[\t\r\n][\t\r\n ]*", "", link))
    if proxied := _PROXY.match(link):
        link = proxied["plain"] or unquote(proxied["escaped"])
    link = one_line(link)
    if link.startswith("www."):
        link = f"//{link}"
    try:
        url = without_tracking(link if is_absolute(link) else urljoin(base, link))
        page_key(url)
    except ValueError:
        return None
    return url if link else None


def article_address(route: Sequence[str]) -> str | None:
    """The last address in a chain of redirects, after the first, that may be the article's."""
    for place in range(len(route) - 1, 0, -1):
        query = unquote(route[place].partition("?")[2]).replace("//www.", "//")
        leads_back = any(f"//{site_key(earlier)}" in query for earlier in route[:place])
        if not leads_back and not _DETOUR.match(route[place]):
            return route[place]
    return None


def is_absolute(link: str) -> bool:
    return bool(_ABSOLUTE.match(link))
