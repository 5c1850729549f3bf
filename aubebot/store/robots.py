"""The last answer of each robots.txt address, and every text that was obeyed."""

import hashlib
from typing import NamedTuple

from aubebot.common import redirects
from aubebot.store.database import Database, one, tuples


class StoredFile(NamedTuple):
    fetched_at: float
    text_id: int | None
    body: bytes | None
    leads_to: str | None
    etag: bytes | None
    last_modified: bytes | None


def load(db: Database, url: str) -> StoredFile | None:
    rows = tuples(
        db,
        """SELECT date_part('epoch', fetched_at), text_id, body, leads_to, etag, last_modified
           FROM robots_files LEFT JOIN robots_texts ON id = text_id WHERE url = %s""",
        [url],
    )
    return StoredFile(*rows[0]) if rows else None


def load_for(db: Database, origin: str, path: str = "/robots.txt") -> tuple[str, StoredFile | None]:
    """An origin's file at the end of its stored redirects, with its address."""
    chain: redirects.Chain[StoredFile | None]
    chain = redirects.follow(origin + path, lambda url, _: load(db, url))
    return chain[-1]


def text_id(db: Database, body: bytes) -> int:
    digest = hashlib.sha256(body).digest()
    found: int = one(db, "SELECT id FROM robots_texts WHERE digest = %s", [digest]) or one(
        db, "INSERT INTO robots_texts (digest, body) VALUES (%s, %s) RETURNING id", [digest, body]
    )
    return found


def save(db: Database, url: str, file: StoredFile) -> None:
    db.execute(
        """INSERT INTO robots_files (url, fetched_at, text_id, leads_to, etag, last_modified)
           VALUES (%s, to_timestamp(%s), %s, %s, %s, %s)
           ON CONFLICT (url) DO UPDATE SET fetched_at = excluded.fetched_at,
               text_id = excluded.text_id, leads_to = excluded.leads_to,
               etag = excluded.etag, last_modified = excluded.last_modified""",
        [url, file.fetched_at, file.text_id, file.leads_to, file.etag, file.last_modified],
    )
