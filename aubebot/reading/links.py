"""An entry's link, and the page that it stands for."""

import re
from functools import lru_cache
from urllib.parse import unquote, urljoin

from aubebot import addresses, limits
from aubebot.reading.text import one_line

# Only names that never choose a page: `ref`, `source` or `from` sometimes do.
_TRACKING = re.compile(
    r"""(?ix)(
        utm_\w+ | [im]tm_(campaign|source|medium|content|term|keyword|cid|group|placement)
        | (pk|piwik)_(campaign|kwd|keyword|source|medium|content|cid)
        | at_(medium|campaign\w*|custom\d|creation|platform|format|variant|channel|link\w*
              |ptr_name|bbc_team|emailtype|recipient_\w+|send_date)
        | ns_(campaign|mchannel|source|linkname|fee)
        | xtor | xtref | wt_z?mc | wt_mc_id | wt\.mc_id | wtmc | maca | cmpid | ocid | ncid
        | fbclid | gclid | gclsrc | dclid | [gw]braid | gad_source | msclkid | yclid | twclid
        | ttclid | igshid | srsltid | _ga | _gl | mc_[ce]id | _hsenc | _hsmi | mkt_tok
        | echobox | __twitter_impression
    )(=|$)"""
)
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
        url = _without_tracking(link if is_absolute(link) else urljoin(base, link))
        page_key(url)
    except ValueError:
        return None
    return url if link else None


def is_absolute(link: str) -> bool:
    return bool(_ABSOLUTE.match(link))


@lru_cache(maxsize=256)
def page_key(url: str) -> str:
    """The one spelling under which a page counts as read."""
    return addresses.normal(_without_tracking(url))


def _without_tracking(url: str) -> str:
    rest, hash_mark, fragment = url.partition("#")
    path, question_mark, query = rest.partition("?")
    anchor, inner_mark, inner_query = fragment.partition("?")  # parameters added after an anchor
    fragment = anchor + _kept(inner_mark, inner_query)
    return path + _kept(question_mark, query) + _kept(hash_mark, fragment)


def _kept(mark: str, parameters: str) -> str:
    pairs = parameters.split("&")
    kept = [pair for pair in pairs if not _TRACKING.match(pair)]
    if len(kept) == len(pairs):
        return mark + parameters
    return mark + "&".join(filter(None, kept)) if any(kept) else ""
