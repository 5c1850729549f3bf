"""Every sense in which two addresses are "the same".

For `https://www.paper.example/a%20b/?utm_source=x`:

| key           | gives                              | decides                                    |
|---------------|------------------------------------|--------------------------------------------|
| `page_key`    | `https://www.paper.example/a%20b/` | whether a page was read                    |
| `source_key`  | `www.paper.example/a%20b/?utm_...` | whether a source is in the list            |
| `article_key` | `paper.example/a%20b/?utm_...`     | an entry's item; an excluded article       |
| `closure_key` | the same, less any last `/`        | whether a feed is one that refused us      |
| `link_key`    | `paper.example/a b/?utm_...`       | whether two stories' or drafts' links meet |
| `site_key`    | `paper.example`                    | the ranking's doubles; a capture's scope   |

The database holds page, article and closure keys, so their spelling cannot change.
"""

import re
from functools import lru_cache
from urllib.parse import unquote

from aubebot.common.addresses import normal, origin_of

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


@lru_cache(maxsize=256)
def page_key(url: str) -> str:
    """The one spelling under which a page counts as read."""
    return normal(without_tracking(url))


def source_key(url: str) -> str:
    return url.partition("://")[2]


def article_key(url: str) -> str:
    return source_key(url).removeprefix("www.")


def closure_key(url: str) -> str:
    return article_key(url).rstrip("/")


def link_key(url: str) -> str:
    """Unlike the others, it takes a link as a feed or an editor wrote it."""
    address = url.partition("#")[0].partition("://")[2]
    host, _, path = address.partition("/")
    return f"{host.lower().removeprefix('www.')}/{unquote(path)}".rstrip("/")


def site_key(url: str) -> str:
    return article_key(origin_of(url))


def spellings(url: str) -> list[str]:
    """What a person may have meant: either scheme, with or without "www." and a last "/"."""
    key = article_key(url)
    return [
        f"{scheme}://{www}{path}"
        for scheme in ("http", "https")
        for www in ("", "www.")
        for path in (key, key.removesuffix("/"), f"{key}/")
    ]


def without_tracking(url: str) -> str:
    if "?" not in url and "#" not in url:
        return url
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
