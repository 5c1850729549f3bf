"""The last answer of each robots.txt and tdmrep.json address, and every text that was obeyed."""

import hashlib
import json
from typing import Any, NamedTuple

from aubebot.common import redirects
from aubebot.store.database import Database, one, tuples

PATH = "/robots.txt"
SHORT_BYTES = 8192


class StoredFile(NamedTuple):
    fetched_at: float
    text_id: int | None = None
    body: bytes | None = None
    leads_to: str | None = None
    etag: bytes | None = None
    last_modified: bytes | None = None
    size: int = 0


def load(db: Database, url: str) -> StoredFile | None:
    """A long body is left for `text` to get."""
    rows = tuples(
        db,
        """SELECT date_part('epoch', fetched_at), text_id,
                  CASE WHEN length(body) <= %s THEN body END,
                  leads_to, etag, last_modified, coalesce(length(body), 0)
           FROM robots_files LEFT JOIN robots_texts ON id = text_id WHERE url = %s""",
        [SHORT_BYTES, url],
    )
    return StoredFile(*rows[0]) if rows else None


def chain(db: Database, url: str) -> redirects.Chain[StoredFile | None]:
    """The stored answers from `url` along its redirects."""
    return redirects.follow(url, lambda url, _: load(db, url))


def load_for(db: Database, origin: str) -> tuple[str, StoredFile | None]:
    """An origin's robots.txt at the end of its stored redirects, whole, with its address."""
    url, file = chain(db, origin + PATH)[-1]
    if file and file.text_id and file.body is None:
        file = file._replace(body=text(db, file.text_id))
    return url, file


def text(db: Database, text_id: int) -> bytes:
    query = "SELECT body FROM robots_texts WHERE id = %s"
    return bytes(db.execute(query, [text_id], binary=True).fetchall()[0][0])


def text_id(db: Database, body: bytes) -> int:
    digest = hashlib.sha256(body).digest()
    found: int = one(db, "SELECT id FROM robots_texts WHERE digest = %s", [digest]) or one(
        db, "INSERT INTO robots_texts (digest, body) VALUES (%s, %s) RETURNING id", [digest, body]
    )
    return found


def save(db: Database, url: str, file: StoredFile) -> None:
    db.execute(
        """INSERT INTO robots_files AS old
               (url, fetched_at, changed_at, text_id, leads_to, etag, last_modified)
           VALUES (%s, to_timestamp(%s), to_timestamp(%s), %s, %s, %s, %s)
           ON CONFLICT (url) DO UPDATE SET fetched_at = excluded.fetched_at,
               changed_at = CASE WHEN old.text_id = excluded.text_id
                                   OR old.leads_to = excluded.leads_to
                                 THEN least(old.changed_at, excluded.changed_at)
                                 ELSE excluded.changed_at END,
               text_id = excluded.text_id, leads_to = excluded.leads_to,
               etag = excluded.etag, last_modified = excluded.last_modified""",
        [url, *[file.fetched_at] * 2, file.text_id, file.leads_to, file.etag, file.last_modified],
    )


def verdicts(db: Database, text_id: int, token: str) -> dict[str, Any]:
    """Those of the last day, so that an upgrade which reads the text otherwise soon applies."""
    rows = tuples(
        db,
        """SELECT question, answer FROM robots_verdicts
           WHERE text_id = %s AND token = %s AND found_at > now() - interval '1 day'""",
        [text_id, token],
    )
    return dict(rows)


def save_verdict(db: Database, text_id: int, token: str, question: str, answer: Any) -> None:
    db.execute(
        """WITH stale AS (DELETE FROM robots_verdicts
                          WHERE text_id = %s AND found_at <= now() - interval '1 day')
           INSERT INTO robots_verdicts VALUES (%s, %s, %s, %s::jsonb)""",
        [text_id, text_id, token, question, json.dumps(answer)],
    )
