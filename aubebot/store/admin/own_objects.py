"""Which of a database's objects are ours. A managed server has its provider's beside them.

Ours are those in the schema of our tables that belong to the owner of those tables, which takes in
any table or view that the operator has added there.
"""

import re
from functools import cache
from importlib.resources import files
from typing import Any

from psycopg.sql import Identifier

from aubebot.common.errors import AubeBotError
from aubebot.store import schema
from aubebot.store.database import Database, one, tuples

# Every object in the current schema, apart from those of extensions.
_IN_SCHEMA = """
    in_schema AS (
        SELECT classid, objid, (pg_identify_object(classid, objid, 0)).*,
               coalesce((SELECT refobjid FROM pg_shdepend owned
                         WHERE (owned.classid, owned.objid) = (held.classid, held.objid)
                           AND deptype = 'o' AND dbid = (SELECT oid FROM pg_database
                                                         WHERE datname = current_database())),
                        10) AS owner  -- nothing is recorded for the first superuser
        FROM pg_depend held
        WHERE refclassid = 'pg_namespace'::regclass
          AND refobjid = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
          AND classid NOT IN ('pg_extension'::regclass, 'pg_default_acl'::regclass)
          AND (classid, objid) NOT IN (SELECT classid, objid FROM pg_depend WHERE deptype = 'e')),
    ours AS (
        SELECT * FROM in_schema
        WHERE owner IN (SELECT owner FROM in_schema WHERE type = 'table' AND name = ANY(%(tables)s)
                        UNION SELECT oid FROM pg_roles WHERE rolname = current_user))"""

# Our objects and extensions with their parts (indexes, rules, triggers), and what needs what.
_NEEDS = """
    parts AS (
        SELECT classid, objid, true AS is_ours FROM ours
        UNION SELECT tableoid, oid, false FROM pg_extension
              WHERE extname = ANY(%(extensions)s::text[] || '{plpgsql}')
        UNION SELECT part.classid, part.objid, is_ours FROM parts JOIN pg_depend part
              ON (refclassid, refobjid) = (parts.classid, parts.objid) AND deptype <> 'n'),
    needs AS (
        SELECT pg_describe_object(link.classid, link.objid, 0) AS needer,
               pg_describe_object(refclassid, refobjid, 0) AS needed,
               needer.is_ours AS needer_is_ours, needed.is_ours AS needed_is_ours
        FROM pg_depend link LEFT JOIN parts needer USING (classid, objid)
             LEFT JOIN parts needed ON (needed.classid, needed.objid) = (refclassid, refobjid)
        WHERE deptype = 'n' AND refclassid <> 'pg_namespace'::regclass)"""


@cache
def created(kind: str) -> list[str]:
    """The names of the tables, views or extensions that our migrations create."""
    folder = files("aubebot.store.migrations")
    text = " ".join((folder / name).read_text("utf-8") for name in schema.shipped())
    names = re.findall(rf"CREATE (?:UNLOGGED )?{kind} (?:IF NOT EXISTS )?(\w+)", text)
    return [*names, "migrations"] if kind == "TABLE" else names


def _query(db: Database, select: str) -> list[Any]:
    values = {"tables": created("TABLE"), "extensions": created("EXTENSION")}
    return tuples(db, f"WITH RECURSIVE {_IN_SCHEMA}, {_NEEDS} {select}", values)


def others_relations(db: Database) -> list[str]:
    """Other people's tables, views and sequences in our schema."""
    select = """SELECT identity FROM (TABLE in_schema EXCEPT TABLE ours) others
                WHERE classid = 'pg_class'::regclass"""
    return [identity for (identity,) in _query(db, select)]


def contents(db: Database) -> list[str]:
    """Our tables that have rows, and any table or view that the operator has added."""
    select = """SELECT relname, type FROM ours JOIN pg_class ON pg_class.oid = objid
                WHERE type IN ('table', 'view', 'materialized view') ORDER BY relname"""

    def has_rows(name: str) -> bool:
        return bool(one(db, f"SELECT true FROM {Identifier(name).as_string(db)} LIMIT 1"))

    shipped = {*created("TABLE"), *created("VIEW")}
    return [
        name
        for name, kind in _query(db, select)
        if name not in shipped or (kind == "table" and name != "migrations" and has_rows(name))
    ]


def refuse_outside_needs(db: Database) -> None:
    """A backup of our objects alone could not be restored if one of them needs another's."""
    select = "SELECT needer, needed FROM needs WHERE needer_is_ours AND needed_is_ours IS NULL"
    for needer, needed in _query(db, select):
        raise AubeBotError(
            f"No backup was made, as it could not be restored: {needer} needs {needed}, which "
            "is not AubeBot's. Move the former to another schema, or drop it."
        )


def drop_all(db: Database) -> None:
    """Refuses if that would take an object of somebody else's with it."""
    select = "SELECT needer, needed FROM needs WHERE needed_is_ours AND needer_is_ours IS NULL"
    for needer, needed in _query(db, select):
        raise AubeBotError(f"{needer} needs {needed}, and is not AubeBot's to drop.")
    select = """SELECT type, identity FROM ours WHERE (classid, objid) NOT IN (
                    SELECT classid, objid FROM pg_depend WHERE deptype = 'i')"""
    for kind, identity in _query(db, select):
        db.execute(f"DROP {kind.removesuffix(' object')} IF EXISTS {identity} CASCADE".encode())
