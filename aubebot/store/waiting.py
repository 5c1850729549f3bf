"""New entries that did not fit in their read, kept so that even a 304 can bring them in."""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict

from aubebot.store.database import Database, tuples
from aubebot.store.item_row import COLUMNS, Row


def load(db: Database, source_id: int) -> dict[bytes, Row]:
    """By the entry's key, in the order in which they came."""
    rows = tuples(
        db,
        f"""SELECT key, {", ".join(f"item.{name}" for name in COLUMNS)}
            FROM waiting_entries waiting, jsonb_populate_record(NULL::items, entry) item
            WHERE waiting.source_id = %s ORDER BY place""",
        [source_id],
    )
    return {key: Row(*values) for key, *values in rows}


def add(db: Database, source_id: int, rows: Mapping[bytes, Row]) -> None:
    with db.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO waiting_entries (source_id, key, entry) VALUES (%s, %s, %s)",
            [(source_id, key, json.dumps(asdict(row), default=str)) for key, row in rows.items()],
        )


def remove(db: Database, source_id: int, keys: Collection[bytes]) -> None:
    query = "DELETE FROM waiting_entries WHERE source_id = %s AND key = ANY(%s)"
    db.execute(query, [source_id, list(keys)])
