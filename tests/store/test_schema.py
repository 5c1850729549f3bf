from aubebot.store import schema


def test_a_database_from_a_newer_release_is_refused_untouched(robot):
    robot.sql(
        "UPDATE migrations SET name = '9999_future.sql' WHERE name = %s", schema.shipped()[-1]
    )
    before = robot.sql("TABLE migrations")
    assert "newer release" in robot.cli("sources", "add", "127.0.0.1/feed", code=1).stderr
    assert (robot.sql("TABLE migrations"), robot.sql("TABLE sources")) == (before, [])


def test_every_column_that_editors_read_has_a_comment(robot):
    columns = robot.sql(
        """SELECT attname, col_description(attrelid, attnum) AS comment FROM pg_attribute
           WHERE attrelid IN ('items'::regclass, 'sources'::regclass)
             AND attnum > 0 AND NOT attisdropped"""
    )
    assert len(columns) > 30
    assert [column.attname for column in columns if not column.comment] == []
