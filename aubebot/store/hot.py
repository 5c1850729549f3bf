"""Run a statement that a crawl repeats at every request."""

from typing import Any

from psycopg.rows import tuple_row

from aubebot.store.database import Database


def run(db: Database, query: str, values: Any) -> tuple[Any, ...] | None:
    """The first row, if any. Each statement keeps its cursor, which costs more to set up than
    to use."""
    cursors = vars(db).setdefault("hot_cursors", {})
    if query not in cursors:
        cursors[query] = db.cursor(row_factory=tuple_row)
    cursor = cursors[query].execute(query, values, prepare=True)
    row: tuple[Any, ...] | None = cursor.fetchone() if cursor.rownumber is not None else None
    return row
