"""What `aubebot stories` costs on a small and a large archive, at 10,000 items a day."""

import time
from pathlib import Path

from aubebot.newsroom.stories import grouping
from benchmarks import _large
from benchmarks._installation import installation
from benchmarks._meter import cpu_seconds, server_pid
from tests.support.robot import Robot

RECENT = grouping.WINDOW_ITEMS + grouping.BATCH_ITEMS
ARCHIVE = 1_000_000
FEW = 20
_COPIED = "source_id, title, summary, language, text_status"


def measure(robot: Robot, name: str, new: int) -> float:
    """Run the command with the `new` latest items ungrouped. Returns its CPU seconds."""

    def run() -> None:
        nonlocal took
        began = time.monotonic()
        assert len(robot.json("stories", "-n", 50)) == 50
        took = time.monotonic() - began

    took = 0.0
    robot.sql("UPDATE items SET story_id = NULL WHERE id > %s", RECENT - new)
    command, server = cpu_seconds(run, server_pid(robot.db))
    assert not robot.sql("SELECT FROM items WHERE story_id IS NULL LIMIT 1")
    print(f"{name}, {new} new: {took:.2f} s; CPU {command:.2f} s, and {server:.2f} s in PostgreSQL")
    return command + server


def add_archive(robot: Robot) -> None:
    """Older items, each its own story. They are not searchable, which saves minutes."""
    with robot.db.transaction():
        robot.sql("SET LOCAL session_replication_role = replica")
        for index in ("items_by_url", "items_by_guid", "items_by_page"):
            robot.sql(f"DROP INDEX IF EXISTS {index}")
        robot.sql(
            f"""INSERT INTO items (id, story_id, collected_at, {_COPIED}) OVERRIDING SYSTEM VALUE
                SELECT -n, -n, now() - interval '3 days' - n * interval '8.64 s', {_COPIED}
                FROM generate_series(1, %s::int) n JOIN items ON id = 1 + n %% %s""",
            ARCHIVE - RECENT,
            RECENT,
        )
        robot.sql(
            """INSERT INTO stories (id, stale, items, lead_id, reports, first_at, last_at)
               SELECT id, false, 1, id, ARRAY[collected_at], collected_at, collected_at
               FROM items WHERE id < 0"""
        )
    robot.sql("VACUUM ANALYZE items, stories")


def main(shared: Path) -> None:
    with installation() as robot:
        _large.fill(robot.db, robot.policy, sources=10_000, items=RECENT, days=2)
        measure(robot, f"{RECENT:,} items", RECENT)
        robot.sql("VACUUM ANALYZE")
        counts = (0, FEW, grouping.BATCH_ITEMS)
        small = [measure(robot, f"{RECENT:,} items", new) for new in counts]
        add_archive(robot)
        large = [measure(robot, f"{ARCHIVE:,} items", new) for new in counts]
        for new, before, after in zip(counts, small, large, strict=True):
            print(f"{new} new: {after / before:.2f} x the CPU on the large archive")
