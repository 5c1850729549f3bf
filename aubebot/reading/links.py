"""An entry's link, and the page that it stands for."""

import re
from urllib.parse import unquote, urljoin

from aubebot.common import limits
from aubebot.common.url_keys import page_key, without_tracking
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


def is_absolute(link: str) -> bool:
    return bool(_ABSOLUTE.match(link))
