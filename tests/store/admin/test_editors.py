import itertools
import time

import psycopg
import pytest

from aubebot.common.errors import AubeBotError
from aubebot.store import pruning, schema
from aubebot.store.admin import editors
from tests.support.content import publish

NUMBERS = itertools.count()


@pytest.fixture
def editor(robot):
    """An editor's session, with the limits that an editor can lift lifted."""
    name = f"editor{next(NUMBERS)}"
    editors.grant(robot.db, name)
    with psycopg.connect(robot.env["AUBEBOT_DATABASE_URL"], user=name, autocommit=True) as editor:
        editor.execute("SET default_transaction_read_only = off")
        editor.execute("SET idle_in_transaction_session_timeout = 0")
        yield editor


def test_an_editor_reads_during_a_crawl_and_holds_nothing_up(robot, editor, site):
    robot.add(publish(site, short=1))
    editor.execute("BEGIN; TABLE items; TABLE sources; TABLE requests")
    robot.crawl()
    assert editor.execute("SELECT title, text_status FROM items").fetchall() == [
        ("Report 1", "page")
    ]
    assert editor.execute("SELECT title FROM search('cranes')").fetchall() == [("Report 1",)]
    editor.execute("TABLE stories")
    robot.sql("CREATE TABLE of_a_later_release ()")
    editor.execute("TABLE of_a_later_release")


def test_an_editor_can_neither_write_nor_lock(editor):
    for statement in (
        "DELETE FROM items",
        "UPDATE sources SET state = 'paused'",
        "INSERT INTO hosts VALUES ('a')",
        "TRUNCATE requests",
        "SELECT nextval('items_id_seq')",
        "CREATE TABLE mine ()",
        "CREATE TEMPORARY TABLE mine ()",
        "CREATE SCHEMA mine",
        "SELECT lo_create(0)",
        "SELECT FROM sources FOR SHARE",
        "DO 'BEGIN LOCK items IN SHARE MODE; END'",
        "SELECT pg_advisory_lock(1)",
        "SELECT pg_try_advisory_xact_lock_shared(1, 2)",
        "SET temp_file_limit = -1",
        "TABLE editors",
    ):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            editor.execute(statement)


def test_an_editor_has_few_connections(robot, editor):
    def connect():
        return psycopg.connect(robot.env["AUBEBOT_DATABASE_URL"], user=editor.info.user)

    refused = pytest.raises(psycopg.OperationalError, match="too many connections")
    with connect(), connect(), connect(), connect(), refused:
        connect()


def upgrade(robot, editor, monkeypatch):
    (robot.folder / "9_next.sql").write_text(
        "SET lock_timeout = '20s'; ALTER TABLE items ADD x int"
    )
    monkeypatch.setattr(schema, "_missing", lambda db: ["9_next.sql"])
    monkeypatch.setattr(schema, "files", lambda package: robot.folder)
    schema.migrate(robot.db)


def a_run_much_later(robot, editor, monkeypatch):
    pruning.prune(robot.db, robot.policy, time.time())
    editor.execute("TABLE items")
    monkeypatch.setattr(pruning, "_LONGEST_READ_SECONDS", 0)
    pruning.prune(robot.db, robot.policy, time.time())


def revocation(robot, editor, monkeypatch):
    robot.cli("db", "editor", editor.info.user, "--revoke")
    assert robot.sql("SELECT 1 FROM pg_roles WHERE rolname = %s", editor.info.user) == []


@pytest.mark.parametrize("event", [upgrade, a_run_much_later, revocation])
def test_an_open_transaction_is_ended_by(event, robot, editor, monkeypatch):
    editor.execute("BEGIN; TABLE items")
    event(robot, editor, monkeypatch)
    with pytest.raises(psycopg.OperationalError):
        editor.execute("SELECT pg_sleep(20)")


@pytest.mark.parametrize("name", ["aubebot", "pg_monitor", "public", 'a"; --', "", "a" * 64])
def test_a_name_that_is_taken_or_impossible_changes_nothing(robot, name):
    before = robot.sql("TABLE pg_authid")
    with pytest.raises(AubeBotError):
        editors.grant(robot.db, name)
    with pytest.raises(AubeBotError, match="not an editor"):
        editors.revoke(robot.db, name)
    assert (robot.sql("TABLE pg_authid"), editors.listing(robot.db)) == (before, [])
