"""What a page declares of the articles that it links to, which says nothing of its own."""

import json
import re
from typing import Any

from lxml.html import HtmlElement

from aubebot.common.folding import letters

_LINKS_AWAY = re.compile(r"related|itemlistelement|mentions|citation|isbasedon|subjectof|similar")
_ARTICLE_TYPE = re.compile(r"article|posting")
_OWN_NAMES = (
    "//link[@rel='canonical']/@href | //meta[@property='og:url' or @property='og:title']/@content"
)


def without_other_articles(scripts: list[str], page: HtmlElement) -> list[str]:
    """`scripts` are JSON-LD in lower case. One that is malformed is left whole."""
    titles = [title.text_content() for title in page.xpath("(//title)[1] | (//h1)[1]")]
    own = set(map(_key, [*page.xpath(_OWN_NAMES)[:5], *titles])) - {""}
    parsed, malformed = [], []
    for script in scripts:
        try:
            parsed.append(json.loads(script, strict=False, object_pairs_hook=_keeping_repeats))
        except (ValueError, RecursionError):
            malformed.append(script)
    try:
        return [json.dumps(_pruned(parsed, own, is_beside_own=False)), *malformed]
    except RecursionError:
        return scripts


def is_in_teaser(element: HtmlElement) -> bool:
    """Whether a microdata property belongs to an item that is headed by a link."""
    scope = element.xpath("ancestor::*[@itemscope][1][not(.//h1)]")
    return bool(scope and scope[0].xpath("(.//h2|.//h3|.//h4)[.//a or parent::a]")) and (
        len(scope[0].text_content().split()) < 80
    )


def _keeping_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key that is given twice is false if it is false once."""
    return dict(pairs) | {key: value for key, value in pairs if value in (False, "false")}


def _pruned(node: Any, own: set[str], is_beside_own: bool) -> Any:
    if isinstance(node, list):
        # One article can be described twice, so what its own node calls it counts too.
        mine = [names for names in map(_names, node) if names & own]
        own, is_beside_own = own.union(*mine), is_beside_own or bool(mine)
        return [_pruned(item, own, is_beside_own) for item in node]
    if not isinstance(node, dict):
        return node
    names = _names(node)
    if names and is_beside_own and not names & own:
        return None
    own = own | names  # its parts may repeat its name
    return {
        key: _pruned(value, own, is_beside_own or bool(names or _LINKS_AWAY.search(key)))
        for key, value in node.items()
        if not _LINKS_AWAY.search(key) or _tells_of(value, own)
    }


def _tells_of(node: Any, own: set[str]) -> bool:
    """Whether the page's own article is named anywhere in it."""
    if isinstance(node, dict | list):
        return any(_tells_of(v, own) for v in (node.values() if isinstance(node, dict) else node))
    return isinstance(node, str) and _key(node) in own


def _names(node: Any) -> set[str]:
    """The headline and addresses of an article. Anything else has none."""
    if not (isinstance(node, dict) and _ARTICLE_TYPE.search(str(node.get("@type")))):
        return set()
    if "headline" not in node and "url" not in node:
        return set()
    values = (node.get(key) for key in ("headline", "url", "@id", "mainentityofpage"))
    values = (value.get("@id") if isinstance(value, dict) else value for value in values)
    return {_key(value) for value in values if isinstance(value, str)} - {""}


def _key(name: str) -> str:
    """An address is known by its path, whatever the host and fragment."""
    is_address = re.match(r"https?://|[/#]", name)
    return letters((re.sub(r"^https?://[^/]*|#.*", "", name) if is_address else name)[:300])
