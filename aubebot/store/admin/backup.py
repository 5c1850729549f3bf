"""All of AubeBot's tables in one file, in pg_dump's custom format, and back."""

import os
import subprocess
import tempfile
from pathlib import Path

import psycopg
from psycopg.sql import SQL, Composed, Identifier

from aubebot.common.config import Config
from aubebot.common.errors import AubeBotError, LineBusy
from aubebot.store import runs, schema
from aubebot.store.admin import binaries, carry_over, own_objects
from aubebot.store.admin.archive import Archive, first_complaint
from aubebot.store.database import Database, client_access, explain, one

_MAGIC = b"PGDMP"


def save(db: Database, config: Config, path: Path) -> None:
    """Write aside, then rename: `path` is a whole backup or as it was. A crawl can go on."""
    if not schema.applied(db):
        raise AubeBotError(
            "There is nothing to back up: AubeBot has never used this database. "
            "Check AUBEBOT_HOME and AUBEBOT_DATABASE_URL."
        )
    own_objects.refuse_outside_needs(db)
    url, environment = client_access(config)
    space = Identifier(one(db, "SELECT current_schema()")).as_string(db)
    # The lightest compression, which still takes most of the time.
    options = ["--format=custom", "--compress=1", "--no-password", f"--schema={space}"]
    options += [f"--exclude-table={name}" for name in own_objects.others_relations(db)]
    dump = [str(binaries.client("pg_dump", db.info.server_version)), *options, "--dbname", url]
    try:
        path = path.resolve()
        if path.exists() and not (path.is_file() and _start_of(path) in (b"", _MAGIC)):
            raise AubeBotError(f"{path} is there already and is not a backup. Choose another name.")
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".aubebot-", suffix=".partial")
        try:
            with open(handle, "wb") as file:  # noqa: PTH123
                done = subprocess.run(dump, stdout=file, stderr=subprocess.PIPE, env=environment)
                if done.returncode:
                    raise AubeBotError(f"No backup was made: {first_complaint(done.stderr)}")
                os.fsync(handle)
            _opened(Path(draft), "No backup was made, as it could not be read back")
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise AubeBotError(f"Cannot write {path}: {error.strerror}.") from None


def restore(db: Database, path: Path, replace: bool) -> None:
    """Make the database what the backup holds, in one transaction, with no run under way."""
    archive, migrations = _opened(path, f"Nothing was changed: {path} cannot be read as a backup")
    schema.refuse_newer(str(path), migrations)
    try:
        runs.take_line(db)
    except LineBusy as busy:
        raise AubeBotError(f"{busy} Restore when it has ended; nothing was changed.") from None
    if not replace and (held := own_objects.contents(db)):
        raise AubeBotError(
            f"The database is not empty: it has {', '.join(held)}. Nothing was changed. "
            "--replace discards all of that for the backup."
        )
    schema.disconnect_editors(db)
    try:
        with db.transaction():
            db.execute("SET lock_timeout = '30s'")
            is_replacing = carry_over.set_aside(db)
            own_objects.drop_all(db)
            _prepare_schema(db, archive.schema)
            archive.load(db)
            db.execute(SQL("SET search_path = {}").format(_path_with(db, archive.schema)))
            schema.migrate(db)
            if is_replacing:
                carry_over.put_back(db)
    except (psycopg.Error, AubeBotError) as error:
        cause = explain(error) if isinstance(error, psycopg.Error) else error
        raise AubeBotError(f"The restore failed, and nothing was changed: {cause}") from None
    for table in own_objects.created("TABLE"):
        if one(db, "SELECT to_regclass(%s)", [table]):
            db.execute(SQL("ANALYZE {}").format(Identifier(table)))


def _opened(path: Path, failure: str) -> tuple[Archive, set[str]]:
    try:
        archive = Archive(path)
        return archive, archive.migrations()
    except AubeBotError as error:
        raise AubeBotError(f"{failure}: {error}.") from None


def _prepare_schema(db: Database, name: str) -> None:
    """A backup names its schema, which from now on must be the first that this login looks in."""
    space = Identifier(name)
    if not one(db, "SELECT true FROM pg_namespace WHERE nspname = %s", [name]):
        db.execute(SQL("CREATE SCHEMA {}").format(space))
    if one(db, "SELECT current_schema()") != name:
        if one(db, "SELECT source FROM pg_settings WHERE name = 'search_path'") == "client":
            raise AubeBotError(f"its tables are in the schema {name}: begin search_path with that.")
        db.execute(
            SQL("ALTER ROLE CURRENT_USER IN DATABASE {} SET search_path = {}").format(
                Identifier(db.info.dbname), _path_with(db, name)
            )
        )
    for extension in map(Identifier, own_objects.created("EXTENSION")):
        db.execute(SQL("CREATE EXTENSION IF NOT EXISTS {} SCHEMA {}").format(extension, space))


def _path_with(db: Database, first: str) -> Composed:
    names = dict.fromkeys([first, *one(db, "SELECT current_schemas(false)::text[]")])
    return SQL(", ").join(map(Identifier, names))


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(len(_MAGIC))
