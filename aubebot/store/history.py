"""What `aubebot why` reads: everything recorded about one source, item or address."""

from collections.abc import Sequence
from typing import Any

from aubebot.store.database import Database, one
from aubebot.store.pages import chains

_REQUEST = """id, run_id, kind, url, started_at, finished_at, status, bytes, refusal, error,
    answer_headers->>'location' AS location, answer_headers->>'retry-after' AS retry_after"""
_RECENT_ROWS = 20_000  # of one host; the ledger has no index by source or by address


def source(db: Database, source_id: int) -> Any:
    return db.execute("SELECT * FROM sources WHERE id = %s", [source_id]).fetchone()


def source_ids(db: Database, urls: Sequence[str]) -> list[int]:
    rows = db.execute(
        """SELECT id FROM sources
           WHERE ARRAY[url, added_url, edited_url, advertised_url] && %(urls)s
           UNION SELECT source_id FROM index_sitemaps WHERE url = ANY(%(urls)s) ORDER BY id""",
        {"urls": list(urls)},
    )
    return [id for (id,) in rows]


def text_statuses(db: Database, source_id: int) -> dict[str, int]:
    rows = db.execute(
        """SELECT text_status, count(*) FROM items WHERE source_id = %s
           GROUP BY 1 ORDER BY 2 DESC, 1""",
        [source_id],
    )
    return dict(rows.fetchall())


def waiting_entries(db: Database, source_id: int) -> int:
    return int(one(db, "SELECT count(*) FROM waiting_entries WHERE source_id = %s", [source_id]))


def item(db: Database, item_id: int) -> Any:
    return db.execute(
        """SELECT id, source_id, url, title, published_at, collected_at, requested_at, text_status,
                  text_reason, feed_chars, page_url, length(body) AS body_chars, authors,
                  categories, publisher, final_url, updated_at, published_on, reference, ends_on,
                  attachments, withdrawn_at
           FROM items WHERE id = %s""",
        [item_id],
    ).fetchone()


def items_with_fragment(db: Database, urls: Sequence[str], hosts: Sequence[str]) -> list[int]:
    """Items that link to a part of one of `urls`. No index finds them but through their source."""
    rows = db.execute(
        """SELECT id FROM items
           WHERE source_id = ANY(ARRAY(SELECT id FROM sources
                                       WHERE split_part(url, '/', 3) = ANY(%s)))
             AND split_part(url, '#', 1) = ANY(%s) ORDER BY id""",
        [list(hosts), list(urls)],
    )
    return [id for (id,) in rows]


def item_ids(db: Database, urls: Sequence[str]) -> list[int]:
    """The items that link to one of `urls`, or whose page is at the end of its redirects."""
    pages = [page.url for page in chains(db, urls)]
    rows = db.execute(
        """SELECT id FROM items WHERE url = ANY(%s)
           UNION SELECT id FROM items WHERE page_url = ANY(%s) ORDER BY id""",
        [list(urls), [*urls, *pages]],
    )
    return [id for (id,) in rows]


def page_requests(db: Database, urls: Sequence[str]) -> list[Any]:
    return db.execute(
        f"""SELECT {_REQUEST} FROM (
                SELECT * FROM requests WHERE kind = 'page'
                   AND page_asked(url) = ANY(ARRAY(SELECT page_asked(unnest(%s::text[])))) OFFSET 0
            ) asked ORDER BY id""",
        [list(urls)],
    ).fetchall()


def last_requests(
    db: Database, hosts: Sequence[str], urls: Sequence[str], count: int, source_id: int | None
) -> list[Any]:
    """The last ones for any of `urls` or for the source's feed, oldest first."""
    return db.execute(
        f"""SELECT * FROM (
                SELECT found.* FROM unnest(%(hosts)s::text[]) AS name, LATERAL (
                    SELECT {_REQUEST}
                    FROM (SELECT * FROM requests WHERE host >= name AND host <= name
                          ORDER BY host DESC, id DESC LIMIT {_RECENT_ROWS}) recent
                    WHERE url = ANY(%(urls)s) OR (kind = 'feed' AND source_id = %(source_id)s)
                    LIMIT %(count)s) found
                ORDER BY id DESC LIMIT %(count)s) last
            ORDER BY id""",
        {"hosts": list(set(hosts)), "urls": list(urls), "count": count, "source_id": source_id},
    ).fetchall()


def backlog_place(db: Database, item: Any) -> Any:
    """How many of its source's pages go before a waiting item's."""
    return db.execute(
        """SELECT place - 1 AS ahead FROM (
               SELECT id, row_number() OVER (ORDER BY requested_at NULLS LAST,
                          least(published_at, collected_at) DESC, id) AS place
               FROM items WHERE source_id = %s AND text_status = 'pending') queue
           WHERE id = %s""",
        [item.source_id, item.id],
    ).fetchone()


def quota_used(db: Database, source_id: int, window_seconds: float) -> Any:
    return db.execute(
        """SELECT count(*) FILTER (WHERE source_id = %s) AS by_source, count(*) AS in_all
           FROM quota_uses WHERE used_at > now() - make_interval(secs => %s)""",
        [source_id, window_seconds],
    ).fetchall()[0]
