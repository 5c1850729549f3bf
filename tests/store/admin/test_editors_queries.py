"""The ten queries of docs/search.md, on a restored backup and with no right to write."""

import re

from tests.support.desk import morning
from tests.support.robot import ROOT, Robot

# How many rows each gives on the invented morning, and the beginning of its first value.
EXPECTED = [
    (8, "Sail cargo"),
    (3, "Kervaro : l’hydrolienne"),
    (5, "Kervaro : le bac"),
    (2, "L’hydrolienne"),
    (4, "L’hydrolienne"),
    (2, ("Gezeitenturbine", "Sail cargo")),
    (4, ("L’hydrolienne", "Kervaro", "Gezeitenturbine")),
    (4, "L’Écho des Îles"),
    (2, "Marine Power"),
    (1, "Watt & Volt"),
]


def test_each_query_answers_its_question(robot, server, tmp_path):
    morning(robot.db)
    robot.sql("UPDATE sources SET last_error = 'HTTP 500' WHERE name = 'Watt & Volt'")
    robot.cli("db", "backup", tmp_path / "backup")
    (tmp_path / "other").mkdir()
    restored = Robot(tmp_path / "other", server.new_database(migrated=False))
    try:
        restored.cli("db", "restore", tmp_path / "backup")
        restored.sql("SET ROLE pg_read_all_data; SET default_transaction_read_only = on")
        queries = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/search.md").read_text(), re.S)
        for query, (count, beginning) in zip(queries, EXPECTED, strict=True):
            rows = restored.sql(query)
            assert len(rows) == count and rows[0][0].startswith(beginning), (query, rows)
    finally:
        restored.close()
