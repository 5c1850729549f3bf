"""Editors' logins, which read everything but each other's hashes and cannot hold up a crawl."""

import re
import secrets
from typing import Any

from psycopg.sql import SQL, Identifier, Literal

from aubebot.common.errors import AubeBotError
from aubebot.store import schema
from aubebot.store.database import Database, one, tuples

_NAME = re.compile(r"(?!pg_|(public|none)$)[^\W\d][\w.@-]*")
_CONNECTIONS = 5
_SETTINGS = {
    "default_transaction_read_only": "on",
    "statement_timeout": "60s",
    # An open transaction keeps dead rows from being cleared.
    "idle_in_transaction_session_timeout": "60s",
    "temp_file_limit": "1GB",
}
# Anyone may call these, unless told otherwise. They could take the line, or fill the disk.
_RISKY_FUNCTIONS = (
    "^(pg_(try_)?advisory_(xact_)?lock(_shared)?|lo_(create?|from_bytea)|pg_logical_emit_message)$"
)


def grant(db: Database, name: str) -> str:
    """Create the login, or renew its password. Only a hash of the password reaches the server."""
    if not _NAME.fullmatch(name) or len(name.encode()) > 63:
        raise AubeBotError(
            f"{name[:100]!r} cannot be a login. Begin with a letter, then use letters, digits and "
            "_ . @ -, 63 at most; not 'public', 'none' or 'pg_...'."
        )
    password = secrets.token_hex(16)
    hashed = db.pgconn.encrypt_password(password.encode(), name.encode(), b"scram-sha-256")
    with db.transaction():
        db.execute(
            """INSERT INTO editors (name, verifier) VALUES (%s, %s)
               ON CONFLICT (name) DO UPDATE SET verifier = excluded.verifier""",
            [name, hashed.decode()],
        )
        _prepare_group(db)
        _make_login(db, name, hashed.decode())
    return password


def revoke(db: Database, name: str) -> None:
    """End the login, and its open sessions."""
    with db.transaction():
        if not db.execute("DELETE FROM editors WHERE name = %s", [name]).rowcount:
            raise AubeBotError(f"{name[:100]!r} is not an editor. See: aubebot db editors")
        if name in _members(db):
            _drop_login(db, name)


def listing(db: Database) -> list[Any]:
    return db.execute("SELECT name, added_at FROM editors ORDER BY name").fetchall()


def reinstate(db: Database) -> None:
    """Make the server's roles agree with the table, as a restore has left it."""
    wanted = dict(tuples(db, "SELECT name, verifier FROM editors"))
    with db.transaction():
        for name in _members(db) - wanted.keys():
            _drop_login(db, name)
        if wanted:
            _prepare_group(db)
        for name, verifier in wanted.items():
            _make_login(db, name, verifier)


def _members(db: Database) -> set[str]:
    rows = tuples(
        db,
        """SELECT pg_get_userbyid(member)
           FROM pg_auth_members JOIN pg_roles ON pg_roles.oid = roleid
           WHERE rolname = %s AND NOT admin_option""",
        [schema.editors_role(db)],
    )
    return {name for (name,) in rows}


def _exists(db: Database, role: str) -> bool:
    return bool(one(db, "SELECT true FROM pg_roles WHERE rolname = %s", [role]))


def _prepare_group(db: Database) -> None:
    if db.info.parameter_status("is_superuser") != "on":
        raise AubeBotError(
            "Only a superuser can make a login that is unable to take the crawler's lock. "
            "Run `aubebot db editor NAME` with a superuser in AUBEBOT_DATABASE_URL."
        )
    ((space, owner),) = tuples(
        db,
        """SELECT nspname, pg_get_userbyid(relowner)
           FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
           WHERE pg_class.oid = 'items'::regclass""",
    )
    signatures = tuples(
        db,
        """SELECT oid::regprocedure::text FROM pg_proc
           WHERE pronamespace = 'pg_catalog'::regnamespace AND proname ~ %s""",
        [_RISKY_FUNCTIONS],
    )
    group = schema.editors_role(db)
    if not _exists(db, group):
        db.execute(SQL("CREATE ROLE {}").format(Identifier(group)))
    db.execute(
        SQL(
            """REVOKE EXECUTE ON FUNCTION {risky} FROM PUBLIC;
               GRANT EXECUTE ON FUNCTION {risky} TO {owner};
               REVOKE TEMPORARY ON DATABASE {database} FROM PUBLIC;
               GRANT TEMPORARY ON DATABASE {database} TO {owner};
               REVOKE CREATE ON SCHEMA {space} FROM PUBLIC;
               GRANT CREATE ON SCHEMA {space} TO {owner};
               GRANT CONNECT ON DATABASE {database} TO {group};
               GRANT USAGE ON SCHEMA {space} TO {group};
               GRANT SELECT ON ALL TABLES IN SCHEMA {space} TO {group};
               REVOKE SELECT ON editors FROM {group};
               ALTER DEFAULT PRIVILEGES FOR ROLE {owner} IN SCHEMA {space}
                   GRANT SELECT ON TABLES TO {group}"""
        ).format(
            risky=SQL(", ").join(SQL(signature) for (signature,) in signatures),
            database=Identifier(db.info.dbname),
            space=Identifier(space),
            owner=Identifier(owner),
            group=Identifier(group),
        )
    )


def _make_login(db: Database, name: str, verifier: str) -> None:
    login = Identifier(name)
    if name not in _members(db):
        # The very same hash: a backup has been restored beside its original.
        same = "SELECT rolpassword = %s FROM pg_authid WHERE rolname = %s"
        if not _exists(db, name):
            db.execute(SQL("CREATE ROLE {}").format(login))
        elif not one(db, same, [verifier, name]):
            raise AubeBotError(f"The server already has a role {name!r}. Choose another name.")
        db.execute(SQL("GRANT {} TO {}").format(Identifier(schema.editors_role(db)), login))
    db.execute(
        SQL("ALTER ROLE {} LOGIN CONNECTION LIMIT {} PASSWORD {}").format(
            login, _CONNECTIONS, Literal(verifier)
        )
    )
    for setting, value in _SETTINGS.items():
        db.execute(SQL("ALTER ROLE {} SET {} = {}").format(login, Identifier(setting), value))


def _drop_login(db: Database, name: str) -> None:
    db.execute(
        """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
           WHERE usename = %s AND datname = current_database()""",
        [name],
    )
    login, group = Identifier(name), Identifier(schema.editors_role(db))
    db.execute(SQL("REVOKE {} FROM {}").format(group, login))
    if not one(db, "SELECT true FROM pg_auth_members WHERE pg_get_userbyid(member) = %s", [name]):
        db.execute(SQL("DROP OWNED BY {0}; DROP ROLE {0}").format(login))
