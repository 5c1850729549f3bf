"""Whichever statement the database refuses, a run ends with a message and no traceback."""

import pytest

from tests.support.content import publish


@pytest.mark.parametrize(
    "table", ["closures", "hosts", "items", "pages", "quota_uses", "requests", "robots_files"]
)
def test_a_missing_table_is_named(robot, site, table):
    robot.add(publish(site, short=1))
    robot.sql(f"ALTER TABLE {table} RENAME TO hidden")
    assert f'"{table}" does not exist' in robot.crawl(code=1).stderr
