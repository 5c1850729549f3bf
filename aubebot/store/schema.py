"""Bring a database up to this release's schema."""

from importlib.resources import files
from typing import Any

import psycopg

from aubebot.errors import AubeBotError

_MIGRATING = 0x41756265_01  # an advisory lock: two first uses must not migrate at once


def shipped() -> list[str]:
    folder = files("aubebot.store.migrations")
    return sorted(file.name for file in folder.iterdir() if file.name.endswith(".sql"))


def migrate(db: psycopg.Connection[Any]) -> None:
    if not _missing(db):
        return
    if (encoding := db.info.parameter_status("server_encoding")) != "UTF8":
        raise AubeBotError(f"The database is in {encoding}. Create it with ENCODING 'UTF8'.")
    with db.transaction():
        db.execute("SELECT pg_advisory_xact_lock(%s)", [_MIGRATING])
        db.execute(
            """CREATE TABLE IF NOT EXISTS migrations (
                   name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())"""
        )
        for name in _missing(db):
            db.execute((files("aubebot.store.migrations") / name).read_bytes())
            db.execute("INSERT INTO migrations (name) VALUES (%s)", [name])


def _missing(db: psycopg.Connection[Any]) -> list[str]:
    try:
        applied = {name for (name,) in db.execute("SELECT name FROM migrations")}
    except psycopg.errors.UndefinedTable:
        applied = set()
    known = shipped()
    if unknown := sorted(applied.difference(known)):
        raise AubeBotError(
            f"The database comes from a newer release (it has migration {unknown[-1]}). "
            "Upgrade AubeBot; nothing was changed."
        )
    return [name for name in known if name not in applied]
