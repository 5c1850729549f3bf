"""Bring a database up to this release's schema."""

from importlib.resources import files
from typing import Any

import psycopg

from aubebot.common.errors import AubeBotError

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
        disconnect_editors(db)
        for name in _missing(db):
            db.execute((files("aubebot.store.migrations") / name).read_bytes())
            db.execute("INSERT INTO migrations (name) VALUES (%s)", [name])


def applied(db: psycopg.Connection[Any]) -> set[str]:
    try:
        return {name for (name,) in db.execute("SELECT name FROM migrations")}
    except psycopg.errors.UndefinedTable:
        return set()


def refuse_newer(what: str, migrations: set[str]) -> None:
    if unknown := sorted(migrations.difference(shipped())):
        raise AubeBotError(
            f"{what} comes from a newer release (it has migration {unknown[-1]}). "
            "Upgrade AubeBot; nothing was changed."
        )


def editors_role(db: psycopg.Connection[Any]) -> str:
    """The group of this database's editors. Roles belong to the whole server."""
    return f"{db.info.dbname.encode()[:55].decode(errors='ignore')}_editors"


def disconnect_editors(db: psycopg.Connection[Any], open_seconds: float = 0) -> None:
    """End the editors' transactions that are so old. One would hold up a change of schema."""
    db.execute(
        """SELECT pg_terminate_backend(pid)
           FROM pg_stat_activity JOIN pg_auth_members ON member = usesysid
           WHERE roleid = (SELECT oid FROM pg_roles WHERE rolname = %s) AND NOT admin_option
             AND datname = current_database() AND pg_has_role('pg_signal_backend', 'USAGE')
             AND xact_start < clock_timestamp() - make_interval(secs => %s)""",
        [editors_role(db), open_seconds],
    )


def _missing(db: psycopg.Connection[Any]) -> list[str]:
    done = applied(db)
    refuse_newer("The database", done)
    return [name for name in shipped() if name not in done]
