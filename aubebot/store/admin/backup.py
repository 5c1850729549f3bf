"""The whole database in one file, in pg_dump's custom format, and back."""

import os
import re
import subprocess
import tempfile
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from psycopg.sql import SQL, Identifier

from aubebot.common.config import Config
from aubebot.common.errors import AubeBotError, LineBusy
from aubebot.store import runs, schema
from aubebot.store.admin import binaries
from aubebot.store.database import Database, client_access, one, tuples

_MAGIC = b"PGDMP"
_OWN_SCHEMAS = "nspname !~ '^pg_' AND nspname <> 'information_schema'"


def save(db: Database, config: Config, path: Path) -> None:
    """Write aside, then rename: `path` is a whole backup or as it was. A crawl can go on."""
    if not schema.applied(db):
        raise AubeBotError(
            "There is nothing to back up: AubeBot has never used this database. "
            "Check AUBEBOT_HOME and AUBEBOT_DATABASE_URL."
        )
    url, environment = client_access(config)
    # The lightest compression, which still takes most of the time.
    options = ("--format=custom", "--compress=1", "--no-password")
    dump = [_program(db, "pg_dump"), *options, "--dbname", url]
    try:
        path = path.resolve()
        if path.exists() and not (path.is_file() and _start_of(path) in (b"", _MAGIC)):
            raise AubeBotError(f"{path} is there already and is not a backup. Choose another name.")
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".aubebot-", suffix=".partial")
        try:
            with open(handle, "wb") as file:  # noqa: PTH123
                done = subprocess.run(dump, stdout=file, stderr=subprocess.PIPE, env=environment)
                if done.returncode:
                    raise AubeBotError(f"No backup was made: {_cause(done.stderr)}")
                os.fsync(handle)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise AubeBotError(f"Cannot write {path}: {error.strerror}.") from None


def restore(db: Database, config: Config, path: Path, replace: bool) -> None:
    """Make the database what the backup holds, in one transaction, with no run under way."""
    # Absolute, so that no name is taken for an option.
    reader = [_program(db, "pg_restore"), "--file=-", "--no-owner", "--no-acl", path.absolute()]
    listed = subprocess.run([*reader, "--data-only", "--table=migrations"], capture_output=True)
    migrations = set(re.findall(r"(?m)^(\w+\.sql)\t", listed.stdout.decode(errors="replace")))
    if listed.returncode or not migrations:
        cause = _cause(listed.stderr) if listed.returncode else "it has none of AubeBot's tables"
        raise AubeBotError(f"{path} cannot be read as a backup: {cause}. Nothing was changed.")
    schema.refuse_newer(str(path), migrations)
    try:
        runs.take_line(db)
    except LineBusy as busy:
        raise AubeBotError(f"{busy} Restore when it has ended; nothing was changed.") from None
    if not replace and (held := _contents(db)):
        raise AubeBotError(
            f"The database is not empty: it has {', '.join(held)}. Nothing was changed. "
            "--replace discards all of that for the backup."
        )
    schema.disconnect_editors(db)
    _load(db, config, reader)
    schema.migrate(db)
    db.execute("ANALYZE")


def _load(db: Database, config: Config, reader: list[str | Path]) -> None:
    """Only a backup that was read to its end is followed by COMMIT."""
    names = tuples(db, f"SELECT nspname FROM pg_namespace WHERE {_OWN_SCHEMAS}")
    drops = (SQL("DROP SCHEMA {} CASCADE;").format(Identifier(name)) for (name,) in names)
    opening = (
        "BEGIN; SET client_min_messages = error; SET lock_timeout = '30s';"
        + SQL("").join(drops).as_string(db)
        + "CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC;\n"
    )
    url, environment = client_access(config)
    psql = [_program(db, "psql"), "--no-psqlrc", "--no-password", "--dbname", url]
    psql += ["--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse", "--file=-"]
    with tempfile.TemporaryFile() as complaints:
        writer = subprocess.Popen(
            psql,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=complaints,
            env=environment | {"PGCLIENTENCODING": "UTF8"},
        )
        assert writer.stdin
        committed = False
        with writer, suppress(BrokenPipeError):
            writer.stdin.write(opening.encode())
            if subprocess.run(reader, stdout=writer.stdin, stderr=complaints).returncode == 0:
                committed = bool(writer.stdin.write(b"COMMIT;\n"))
        if writer.returncode or not committed:
            complaints.seek(0)
            cause = _cause(complaints.read())
            raise AubeBotError(f"The restore failed, and nothing was changed: {cause}")


def _contents(db: Database) -> list[str]:
    """The tables that have rows, and any table or view that is not AubeBot's."""
    folder = files("aubebot.store.migrations")
    ours = set(
        re.findall(r"\w+", " ".join((folder / n).read_text("utf-8") for n in schema.shipped()))
    )
    relations = tuples(
        db,
        f"""SELECT nspname, relname, relkind = 'v'
            FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
            WHERE relkind IN ('r', 'p', 'm', 'v') AND {_OWN_SCHEMAS} AND relname <> 'migrations'
              AND pg_class.oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
            ORDER BY relname""",
    )

    def has_rows(space: str, name: str) -> bool:
        return bool(one(db, f"SELECT true FROM {Identifier(space, name).as_string(db)} LIMIT 1"))

    return [
        name
        for space, name, is_view in relations
        if name not in ours or (not is_view and has_rows(space, name))
    ]


def _program(db: Database, name: str) -> str | Path:
    return binaries.client(name, db.info.server_version)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(len(_MAGIC))


def _cause(complaints: bytes) -> str:
    """The first line. The others can quote rows."""
    first = complaints.decode(errors="replace").strip().partition("\n")[0]
    return re.sub(r"(?i)^.*?error: *", "", first) or "the program was interrupted"
