"""Article pages: which were asked for, where they led, and the one result that items share."""

from collections.abc import Iterable
from typing import Any

from aubebot.common import limits
from aubebot.common.redirects import TOO_MANY
from aubebot.common.url_keys import site_key
from aubebot.reading.links import article_address
from aubebot.store.database import Database, one

TRIES = 3
_WANTS_TEXT = "page_url = %(url)s AND text_status IN ('pending', 'expired')"


def was_asked(db: Database, url: str) -> bool:
    return bool(one(db, "SELECT state <> 'waiting' FROM pages WHERE url = %s", [url]))


def settle(
    db: Database,
    url: str,
    state: str,
    reason: str | None,
    body: str | None = None,
    language: str | None = None,
) -> None:
    """Record a page's final result and give it to every item that waits for it."""
    db.execute("UPDATE pages SET state = %s, reason = %s WHERE url = %s", [state, reason, url])
    _give(db, url, state, reason, body, language)


def retry_or_settle(db: Database, url: str, state: str, reason: str) -> bool:
    """Leave the page for a later run, unless it has had its tries. True if it waits."""
    if one(db, "SELECT tries FROM pages WHERE url = %s", [url]) >= TRIES:
        settle(db, url, state, f"{reason} (tried {TRIES} times)")
        return False
    settle_later(db, url, reason)
    db.execute("UPDATE pages SET state = 'waiting', reason = %s WHERE url = %s", [reason, url])
    return True


def settle_later(db: Database, url: str, reason: str) -> None:
    """Tell the items why they still wait."""
    db.execute(
        "UPDATE items SET text_reason = %s WHERE page_url = %s AND text_status = 'pending'",
        [reason, url],
    )


def turn_down(db: Database, url: str, status: str, reason: str, source_id: int | None) -> None:
    """End the wait for a page that was never asked for: for one source's items, or for all."""
    db.execute(
        f"""UPDATE items SET text_status = %(status)s, text_reason = %(reason)s
            WHERE {_WANTS_TEXT} AND source_id = coalesce(%(source_id)s, source_id)""",
        {"url": url, "status": status, "reason": reason, "source_id": source_id},
    )


def redirect(db: Database, url: str, target: str, address: str, hops: int, parent_id: int) -> None:
    """Store a hop, so that it can be followed now or in a later run."""
    hop = [address, hops, parent_id, target]
    if target == url:  # only tracking parameters were added
        db.execute(
            """UPDATE pages SET state = 'waiting', tries = tries - 1,
                                address = %s, hops = %s, parent_id = %s WHERE url = %s""",
            hop,
        )
        return
    db.execute("UPDATE pages SET state = 'redirect', leads_to = %s WHERE url = %s", [target, url])
    db.execute(
        """INSERT INTO pages (state, address, hops, parent_id, url)
           VALUES ('waiting', %s, %s, %s, %s) ON CONFLICT DO NOTHING""",
        hop,
    )
    share(db, [url])


def chains(db: Database, urls: Iterable[str]) -> list[Any]:
    """The known pages from each of `urls` (their `start`) along its redirects, nearest first."""
    return db.execute(
        """WITH RECURSIVE chain AS (
               SELECT url AS start, pages.*, 0 AS step FROM pages WHERE url = ANY(%s)
               UNION ALL
               SELECT start, pages.*, step + 1
               FROM chain JOIN pages ON pages.url = chain.leads_to WHERE step < %s)
           SELECT * FROM chain ORDER BY step""",
        [list(urls), limits.REDIRECTS],
    ).fetchall()


def share(db: Database, urls: Iterable[str]) -> None:
    """Bring the items that wait for `urls` up to date with what is known of those pages."""
    routes: dict[str, list[Any]] = {}
    for page in chains(db, urls):
        routes.setdefault(page.start, []).append(page)
    for route in routes.values():
        page = route[-1]
        if page.state == "redirect":
            _give(db, page.start, "failed", f"{TOO_MANY}, or a loop")
            continue
        if page.url != page.start:
            _credit(db, [hop.url for hop in route])
            db.execute("UPDATE items SET page_url = %s WHERE page_url = %s", [page.url, page.start])
        if page.state == "page":
            _copy_text(db, page.url)
        elif page.state not in ("waiting", "asked"):
            _give(db, page.url, page.state, page.reason)


def _credit(db: Database, route: list[str]) -> None:
    """An article that a link redirects to on another site is that site's.

    An outlet that the entry itself credits stays. Stories count their publishers again.
    """
    if not (address := article_address(route)):
        return
    db.execute(
        """WITH relayed AS (
               UPDATE items SET final_url = %(address)s,
                   publisher = coalesce(nullif(publisher, publisher_site), %(site)s),
                   publisher_site = CASE
                       WHEN publisher <> publisher_site
                        AND strpos(coalesce(final_url, url), publisher_site) = 0
                       THEN publisher_site ELSE %(site)s END
               WHERE page_url = %(start)s AND (%(left_site)s OR final_url IS NOT NULL)
               RETURNING story_id)
           UPDATE stories SET stale = true WHERE id IN (TABLE relayed)""",
        {
            "start": route[0],
            "address": address,
            "site": site_key(address),
            "left_site": site_key(address) != site_key(route[0]),
        },
    )


def _copy_text(db: Database, url: str) -> None:
    holder = db.execute(
        """SELECT body, language FROM items
           WHERE page_url = %s AND text_status = 'page' AND body IS NOT NULL LIMIT 1""",
        [url],
    ).fetchone()
    if holder:
        _give(db, url, "page", None, holder.body, holder.language)
    else:
        _give(db, url, "failed", "the page was read before, and its text is no longer kept")


def _give(
    db: Database,
    url: str,
    status: str,
    reason: str | None,
    body: str | None = None,
    language: str | None = None,
) -> None:
    db.execute(
        f"""UPDATE items SET text_status = %(status)s, text_reason = %(reason)s, body = %(body)s,
                             language = coalesce(%(language)s, language)
            WHERE {_WANTS_TEXT}""",
        {"url": url, "status": status, "reason": reason, "body": body, "language": language},
    )
