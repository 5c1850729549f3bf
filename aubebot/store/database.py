"""Open the installation's database, ready for use."""

import os
from typing import Any
from urllib.parse import quote, urlencode

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.rows import namedtuple_row, tuple_row

from aubebot.common.config import Config
from aubebot.common.errors import AubeBotError
from aubebot.store import schema
from aubebot.store.admin.cluster import Cluster
from aubebot.store.pooler import refuse_transaction_pooling

# Connections are in autocommit, and their rows are named tuples.
Database = psycopg.Connection[Any]

# A server that vanished must be noticed before it gives our lock to someone else.
_DEFAULTS: dict[str, Any] = {
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "tcp_user_timeout": 20_000,
}


def connect(config: Config, application: str = "aubebot", migrate: bool = True) -> Database:
    """Connect and migrate. The private cluster is created or started if need be."""
    given = parameters(config)
    ours = {"application_name": application, "client_encoding": "UTF8"}
    try:
        conninfo = make_conninfo(**(_DEFAULTS | given | ours))
        db = psycopg.connect(conninfo, autocommit=True, row_factory=namedtuple_row)
    except psycopg.Error as error:
        cause = explain(error)
        if password := given.get("password"):
            cause = cause.replace(password, "***")
        raise AubeBotError(f"Cannot connect to the database: {cause}") from None
    try:
        if config.database_url:
            refuse_transaction_pooling(db, conninfo)
        if migrate:
            schema.migrate(db)
    except BaseException:
        db.close()
        raise
    return db


def parameters(config: Config) -> dict[str, Any]:
    """The libpq parameters of the database, which is running if it is the private one."""
    url = config.database_url or Cluster(config.home).start()
    try:
        given: dict[str, Any] = conninfo_to_dict(url)
        # An unescaped @ or / in a password pushes the rest into the host, port or name.
        if "@" in given.get("host", "").lstrip("/@") and not given["host"].startswith("/"):
            raise ValueError
        if "@" in given.get("dbname", "") and "@" in url.rpartition("//")[2].partition("/")[2]:
            raise ValueError
        if not given.get("port", "0").replace(",", "").isdigit():
            raise ValueError
    except (psycopg.Error, ValueError):
        # libpq's own message would quote the URL, password included.
        raise AubeBotError(
            "AUBEBOT_DATABASE_URL is not a PostgreSQL URL such as "
            "postgresql://user:password@host/database (write @ as %40 and / as %2F in a password)."
        ) from None
    return given


def client_access(config: Config) -> tuple[str, dict[str, str]]:
    """A URL and an environment for psql and its kin. Only the environment holds the password."""
    given = parameters(config)
    environment = dict(os.environ)
    if config.database_url and not given.keys() & {"password", "sslpassword"}:
        return config.database_url, environment
    given.pop("sslpassword", None)  # no variable can carry it, so the program will ask
    if password := given.pop("password", None):
        environment["PGPASSWORD"] = password
    user, name = quote(given.pop("user", ""), ""), quote(given.pop("dbname", ""), "")
    query = urlencode(given, safe="/", quote_via=quote)
    return f"postgresql://{user and user + '@'}/{name}?{query}", environment


def explain(error: psycopg.Error) -> str:
    """The cause in one line. The lines after it can quote rows."""
    return str(error).strip().partition("\n")[0] or type(error).__name__


def tuples(db: Database, query: str, values: Any = None) -> list[Any]:
    """Rows as plain tuples, for a query whose columns have no names."""
    return db.cursor(row_factory=tuple_row).execute(query, values).fetchall()


def one(db: Database, query: str, values: Any = None) -> Any:
    """The first column of the first row, or None."""
    rows = tuples(db, query, values)
    return rows[0][0] if rows else None
