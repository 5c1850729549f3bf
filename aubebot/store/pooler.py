"""Recognise a transaction pooler, behind which the lock on the line would leak."""

from typing import Any

import psycopg

from aubebot.common.errors import AubeBotError


def refuse_transaction_pooling(db: psycopg.Connection[Any], conninfo: str) -> None:
    """A pooler that gives each client a session of its own, for as long as it stays, is fine."""
    own = _server_process(db)
    if own == db.info.backend_pid:  # a pooler makes this number up
        return
    with psycopg.connect(conninfo, autocommit=True) as other, other.transaction():
        is_shared = _server_process(other) == own or _server_process(db) != own
    if is_shared:
        raise AubeBotError(
            "AUBEBOT_DATABASE_URL leads to a transaction pooler, such as PgBouncer, which cannot "
            "hold the lock that keeps two runs apart. Use the server's direct address, or a pool "
            "in session mode."
        )


def _server_process(db: psycopg.Connection[Any]) -> int:
    return int(db.execute("SELECT pg_backend_pid()", prepare=False).fetchall()[0][0])
