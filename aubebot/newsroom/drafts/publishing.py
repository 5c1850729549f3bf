"""Record an article as published, with its sources as they stand. Nothing is sent anywhere."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.newsroom.drafts import comparing, documents
from aubebot.newsroom.drafts.citing import linked_items
from aubebot.newsroom.drafts.findings import Finding, passes
from aubebot.newsroom.drafts.material import Material
from aubebot.newsroom.drafts.outline import name_of
from aubebot.newsroom.stories.publishers import Item
from aubebot.store import publications, stories
from aubebot.store.database import Database

_ADDRESS = re.compile(r"(?i)https?://[^\s\x00-\x1f\x7f-\x9f]{1,2000}")


def record(
    db: Database,
    material: Material,
    text: str,
    findings: Sequence[Finding],
    url: str,
    author: str,
) -> list[Item]:
    """`findings` are the check's, for this text. Returns the items that it cites."""
    url = address(url)
    if not passes(findings):
        raise AubeBotError(_("The text fails the check, so nothing was recorded."))
    other = publications.story_at(db, url)
    if other is not None and stories.current_id(db, other) != material.story_id:
        # Taking its place would end the watch over that article's sources.
        raise AubeBotError(_("The article of story %(id)s is recorded at this address.", id=other))
    cited = linked_items(text, material.items)
    citations = []
    for item in cited:
        known = comparing.first_known(item, text, item.id in material.excluded)
        citations.append(
            {
                "item_id": item.id,
                "url": item.address,
                "title": item.title,
                "publisher": name_of(item),
                "published_at": item.published_at,
                "figures": known["figures"] + known["text_figures"],
                "known": known,
            }
        )
    article = {"story_id": material.story_id, "url": url, "author": author, "text": text}
    publications.add(db, article | {"headline": documents.headline_of(text)}, citations)
    return cited


def address(typed: str) -> str:
    url = typed.strip()
    try:
        if _ADDRESS.fullmatch(url) and urlsplit(url).hostname:
            return url
    except ValueError:
        pass
    raise AubeBotError(_("Give the article's address, beginning with https://."))
