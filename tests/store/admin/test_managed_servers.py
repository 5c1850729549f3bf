"""Backups and runs on a server that is somebody else's."""

import os
import shutil
import socket
import subprocess

import psycopg
import pytest

from aubebot.store.admin import binaries
from tests.support.robot import Robot
from tests.support.web import wait_until

FEED = "http://127.0.0.1:1/feed"
PROVIDER = """
    CREATE SCHEMA provider; CREATE TABLE provider.migrations AS SELECT 'theirs' AS name;
    CREATE TABLE public.spatial_ref AS SELECT 1 AS n;
    CREATE FUNCTION public.their_function() RETURNS int LANGUAGE sql RETURN 1"""


@pytest.fixture
def managed(server, tmp_path):
    """Makes an installation whose role may create tables in a schema that it does not own."""
    robots = []

    def managed(setup="GRANT ALL ON SCHEMA public TO tenant"):
        url = server.new_database(migrated=False)
        with psycopg.connect(url, autocommit=True) as admin:
            if not admin.execute("SELECT 1 FROM pg_roles WHERE rolname = 'tenant'").fetchone():
                admin.execute("CREATE ROLE tenant LOGIN")
            admin.execute(f"CREATE EXTENSION unaccent; {PROVIDER}; {setup}")
        robots.append(Robot(tmp_path, f"{url}&user=tenant"))
        robots[-1].admin = lambda query: run_as_provider(url, query)
        return robots[-1]

    yield managed
    for robot in robots:
        robot.close()


def run_as_provider(url, query):
    with psycopg.connect(url, autocommit=True) as admin:
        cursor = admin.execute(query)
        return cursor.fetchall() if cursor.description else None


def urls(robot):
    return [source["url"] for source in robot.json("sources", "list")]


def test_a_backup_restores_beside_the_providers_objects_and_leaves_them_alone(managed, robot):
    first, second = managed(), managed()
    first.add(FEED)
    first.cli("db", "backup", "a.dump")
    first.add(FEED + "2")
    first.cli("db", "restore", "a.dump", "--replace")
    second.cli("db", "restore", "a.dump")
    robot.cli("db", "restore", "a.dump")
    assert urls(first) == urls(second) == urls(robot) == [FEED]
    theirs = "SELECT name, n, their_function() FROM provider.migrations, spatial_ref"
    assert first.admin(theirs) == second.admin(theirs) == [("theirs", 1, 1)]
    assert robot.sql("SELECT to_regclass('spatial_ref'), to_regproc('their_function')") == [
        (None, None)
    ]


def test_tables_in_a_schema_of_their_own_move_to_another_server(managed, robot):
    own_schema = managed("CREATE SCHEMA tenant AUTHORIZATION tenant")
    own_schema.add(FEED)
    own_schema.cli("db", "backup", "a.dump")
    robot.cli("db", "restore", "a.dump")
    assert urls(robot) == [FEED]
    robot.cli("search", "anything")


def test_what_could_not_be_restored_is_refused_at_backup_time(managed):
    robot = managed("GRANT ALL ON SCHEMA public TO tenant; GRANT ALL ON spatial_ref TO tenant")
    robot.sql("CREATE VIEW mine AS TABLE spatial_ref")
    refusal = robot.cli("db", "backup", "a.dump", code=1).stderr
    assert "view mine needs table spatial_ref" in refusal
    assert list(robot.folder.glob("*.dump")) == []


def test_a_restore_drops_nothing_of_somebody_elses(managed):
    robot = managed()
    robot.add(FEED)
    robot.cli("db", "backup", "a.dump")
    robot.admin("CREATE VIEW provider.report AS SELECT url FROM sources")
    assert "provider.report" in robot.cli("db", "restore", "a.dump", "--replace", code=1).stderr
    assert robot.admin("TABLE provider.report") == [(FEED,)]


def test_client_programs_newer_than_the_server(robot, tmp_path):
    """From version 17, every script opens with a setting that older servers lack."""
    newer = tmp_path / "pg_restore"
    newer.write_text(f"""#!/bin/sh
        [ "$1" = --version ] && echo 'pg_restore (PostgreSQL) 99.0' && exit
        case "$*" in *--section*) echo 'SET setting_of_the_future = 0;' && touch used; esac
        exec {binaries.find("pg_restore")} "$@"
    """)
    newer.chmod(0o755)
    robot.env["PATH"] = f"{tmp_path}:{robot.env['PATH']}"
    robot.add(FEED)
    robot.cli("db", "backup", "a.dump")
    robot.cli("db", "restore", "a.dump", "--replace")
    assert (urls(robot), (tmp_path / "used").exists()) == ([FEED], True)


@pytest.mark.parametrize(("mode", "code"), [("transaction", 1), ("session", 0)])
def test_a_transaction_pooler_is_named_before_any_lock_is_taken(robot, server, mode, code):
    robot.add(FEED)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    name, settings = robot.db.info.dbname, server.cluster.folder / "pooler.ini"
    settings.write_text(
        f"[databases]\n{name} = host={server.cluster.sockets} user=aubebot\n[pgbouncer]\n"
        f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = any\npool_mode = {mode}\n"
    )
    robot.env["AUBEBOT_DATABASE_URL"] = url = f"postgresql://aubebot@127.0.0.1:{port}/{name}"
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    account = ["--user=postgres"] if os.geteuid() == 0 else []
    server.cluster.home.chmod(0o711)
    with subprocess.Popen([program, "--quiet", *account, settings]) as pooler:
        try:
            wait_until(lambda: psycopg.pq.PGconn.ping(url.encode()) == psycopg.pq.Ping.OK)
            assert ("transaction pooler" in robot.crawl(code=code).stderr) == bool(code)
            assert len(robot.sql("TABLE runs")) == 1 - code
        finally:
            pooler.kill()
