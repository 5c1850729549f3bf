import re
import stat
import subprocess

import pytest

from aubebot.store import runs, schema
from aubebot.store.admin import binaries, editors
from tests.support.content import pages_asked, publish
from tests.support.robot import Robot
from tests.support.web import Reply

FEED = "http://127.0.0.1:1/feed"


@pytest.fixture
def other(server, tmp_path):
    """An installation whose database has never been used."""
    other = Robot(tmp_path, server.new_database(migrated=False))
    yield other
    other.close()


def everything(robot):
    """Every object, row and sequence, as SQL."""
    command = [binaries.client("pg_dump", robot.db.info.server_version), "--no-acl"]
    dump = subprocess.check_output([*command, robot.env["AUBEBOT_DATABASE_URL"]], text=True)
    lines = re.sub("[()]", "", dump).splitlines()  # a restore regroups long conditions
    # Without the random key that brackets a dump, or what is said of the schema itself.
    return [x for x in lines if x and not x.startswith(("\\", "--")) and "SCHEMA public" not in x]


def test_a_restored_installation_is_the_same_and_asks_for_no_page_again(robot, other, site):
    robot.add(publish(site, short=2, long=1))
    robot.crawl()
    editors.grant(robot.db, "in_both")
    robot.cli("db", "backup", ".")
    (file,) = robot.folder.glob("*.dump")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    other.cli("db", "restore", file)
    assert everything(other) == everything(robot)
    editors.revoke(robot.db, "in_both")
    reads = "SELECT has_table_privilege('in_both', 'items', 'SELECT')"
    assert (robot.column(reads), other.column(reads)) == ([False], [True])
    publish(site, short=4)
    other.crawl()
    assert (sorted(pages_asked(site)), len(other.items())) == ([1, 2, 4], 4)


def test_a_restore_destroys_nothing_unasked_and_never_runs_under_a_crawl(robot, other):
    robot.add(FEED)
    robot.cli("db", "backup", "a.dump")
    other.sql("CREATE TABLE shopping_list ()")
    assert "it has shopping_list." in other.cli("db", "restore", "a.dump", code=1).stderr
    robot.add(FEED + "2")
    assert "it has sources." in robot.cli("db", "restore", "a.dump", code=1).stderr
    runs.take_line(robot.db)
    assert "line is held" in robot.cli("db", "restore", "a.dump", "--replace", code=1).stderr
    assert len(robot.sql("TABLE sources")) == 2
    robot.db.close()
    robot.cli("db", "restore", "a.dump", "--replace")
    assert robot.column("SELECT url FROM sources") == [FEED]


def test_a_file_that_cannot_be_restored_changes_nothing(robot):
    robot.sql("CREATE TABLE zz AS SELECT md5(n::text) FROM generate_series(1, 5000) n")
    robot.cli("db", "backup", "whole")
    whole = (robot.folder / "whole").read_bytes()
    (robot.folder / "cut").write_bytes(whole[:-2000])
    (robot.folder / "text").write_text("DROP TABLE sources;")
    robot.sql("INSERT INTO migrations VALUES ('9999_future.sql')")
    robot.cli("db", "backup", "newer")
    robot.sql("DELETE FROM migrations WHERE name = '9999_future.sql'")
    robot.add(FEED)
    before = everything(robot)
    for file, cause in ("cut", "restore failed"), ("text", "as a backup"), ("newer", "newer rel"):
        assert cause in robot.cli("db", "restore", file, "--replace", code=1).stderr
    assert everything(robot) == before
    assert schema.applied(robot.db) == set(schema.shipped())


def test_a_backup_that_fails_leaves_the_last_one_and_no_other_file_is_overwritten(robot, other):
    robot.cli("db", "backup", "a.dump")
    before = {file: file.read_bytes() for file in robot.folder.iterdir()}
    assert "nothing to back up" in other.cli("db", "backup", "a.dump", code=1).stderr
    assert "not a backup" in robot.cli("db", "backup", "policy.toml", code=1).stderr
    assert "Cannot write" in robot.cli("db", "backup", "missing/a.dump", code=1).stderr
    robot.sql("CREATE ROLE short_sighted LOGIN; GRANT SELECT ON migrations TO short_sighted")
    robot.env["AUBEBOT_DATABASE_URL"] += "&user=short_sighted"
    assert "permission denied" in robot.cli("db", "backup", "a.dump", code=1).stderr
    assert {file: file.read_bytes() for file in robot.folder.iterdir()} == before


def test_logins_come_back_as_they_were(robot):
    editors.grant(robot.db, "kept")
    roles = """SELECT rolname, rolpassword, has_table_privilege(oid, 'items', 'SELECT')
               FROM pg_authid WHERE rolname IN ('kept', 'later')"""
    before = robot.sql(roles)
    robot.cli("db", "backup", "a.dump")
    editors.revoke(robot.db, "kept")
    editors.grant(robot.db, "later")
    assert "Editors: kept." in robot.cli("db", "restore", "a.dump", "--replace").stdout
    assert robot.sql(roles) == before


def test_a_restore_keeps_what_was_promised_since_the_backup(robot, web):
    read, excluded, pausing, paused = sites = [web.site() for _ in range(4)]
    robot.set_policy(pages_total=0)
    robot.add(publish(read, short=1), *(publish(site, long=1) for site in sites[1:]))
    robot.crawl()
    robot.cli("db", "backup", "a.dump")
    robot.set_policy(pages_total=60)
    pausing["/feed.xml"] = Reply(status=429, headers={"Retry-After": "3600"})
    robot.crawl()
    robot.cli("exclude", excluded.host, "--erase")
    robot.cli("sources", "pause", paused.url("/feed.xml"))
    robot.cli("db", "restore", "a.dump", "--replace")
    web.forget()
    robot.crawl()
    assert (pages_asked(read), "/feed.xml" in read.paths) == ([], True)
    assert excluded.visits == pausing.visits == paused.visits == []
    texts = robot.sql("SELECT summary <> '' AS a, body IS NOT NULL FROM items ORDER BY source_id")
    assert texts == [(True, False), (False, False), (True, True), (True, True)]
    robot.cli("audit")
