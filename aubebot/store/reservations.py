"""What the robot has read that keeps items from a model."""

from collections.abc import Iterable
from typing import Any

from aubebot.store.database import Database


def facts_of(db: Database, item_ids: Iterable[int]) -> list[Any]:
    """Each item's addresses, and whether it is paid or reserved under any source with its link."""
    return db.execute(
        """SELECT own.id, own.url, own.page_url, sources.url AS feed_url, no.status, no.reason
           FROM items own JOIN sources ON sources.id = source_id
           LEFT JOIN LATERAL (
               SELECT own.text_status AS status, own.text_reason AS reason
               WHERE own.text_status = ANY(%(no)s)
               UNION ALL SELECT text_status, text_reason FROM items
                         WHERE url = own.url AND text_status = ANY(%(no)s)
               UNION ALL SELECT state, reason FROM pages
                         WHERE url IN (own.url, own.page_url) AND state = ANY(%(no)s)
               LIMIT 1) no ON true
           WHERE own.id = ANY(%(ids)s::bigint[])""",
        {"ids": list(item_ids), "no": ["paywalled", "reserved"]},
    ).fetchall()
