"""What users stored with a release opens whole. Each folder here was written by that release."""

import hashlib
import json
from importlib.resources import files
from pathlib import Path

import pytest

from aubebot.policy import load_policy
from tests.support.robot import Robot

RELEASE = Path(__file__).parent / "0.1.0"
ROWS = json.loads((RELEASE / "rows.json").read_text())


@pytest.fixture
def restored(server, tmp_path):
    robot = Robot(tmp_path, server.new_database(migrated=False))
    robot.env["AUBEBOT_POLICY"] = str(RELEASE / "policy.toml")
    robot.cli("db", "restore", RELEASE / "database.backup")
    robot.sql("SET timezone = 'UTC'")
    yield robot
    robot.close()


def test_no_released_migration_has_changed():
    for line in (RELEASE / "migrations.sha256").read_text().splitlines():
        digest, name = line.split()
        text = (files("aubebot.store.migrations") / name).read_bytes()
        assert hashlib.sha256(text).hexdigest() == digest, name


def test_a_backup_restores_with_every_row(restored):
    """Later migrations may add columns, and add rows to their own list."""
    for table, released in ROWS.items():
        if table == "search_index":  # derived from items, and made anew when its form changes
            released = [{"item_id": row["item_id"]} for row in released]
        rows = restored.column(f"SELECT to_jsonb(t) FROM {table} t")
        lost = [old for old in released if not any(old.items() <= row.items() for row in rows)]
        assert lost == [], table
        assert len(rows) == len(released) or table == "migrations", table


def test_a_restored_backup_can_be_searched(restored):
    assert len(restored.json("search", "energie grue")) == 2


def test_a_policy_file_means_what_it_meant():
    released = json.loads((RELEASE / "policy.json").read_text())
    today = json.loads(json.dumps(load_policy(str(RELEASE / "policy.toml")).as_json()))
    assert {key: today[key] for key in released} == released


def test_an_evidence_package_verifies(robot):
    told = robot.cli("verify", RELEASE / "evidence.wacz", "--key", RELEASE / "evidence-key.pem")
    assert "all 13 files are as they were signed" in told.stdout
