import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from aubebot.common.config import Config
from aubebot.common.errors import AubeBotError
from aubebot.store.admin import backup, binaries
from aubebot.store.database import connect


@pytest.mark.parametrize(
    "password",
    ["hunter2", "hun@ter2", "hun/ter2", "4711/ter2", "hun@x/ter2", "hun%ter2", "hun ter2"],
)
def test_no_part_of_a_password_is_in_an_error(password, monkeypatch):
    def refuse(conninfo, **options):
        raise psycopg.OperationalError(" ".join(conninfo_to_dict(conninfo).values()))

    monkeypatch.setattr(psycopg, "connect", refuse)
    url = f"postgresql://ann:{password}@127.0.0.1:1/news"
    with pytest.raises(AubeBotError) as error:
        connect(Config.read({"AUBEBOT_DATABASE_URL": url}))
    assert [part for part in ("hun", "ter2", "4711") if part in str(error.value)] == []


def test_other_programs_get_the_password_in_their_environment_alone(robot, monkeypatch):
    def watched(program, version):
        script = robot.folder / program
        real = binaries.find(program, version // 10000)
        log = robot.folder / "started"
        script.write_text(f'#!/bin/sh\necho "$* [$PGPASSWORD]" >> {log}\nexec {real} "$@"')
        script.chmod(0o700)
        return script

    monkeypatch.setattr(binaries, "client", watched)
    robot.env["AUBEBOT_DATABASE_URL"] += "&password=hunter2&sslpassword=hunter3"
    config = Config.read(robot.env)
    backup.save(robot.db, config, robot.folder / "a.dump")
    backup.restore(robot.db, robot.folder / "a.dump", replace=False)
    started = (robot.folder / "started").read_text()
    # pg_dump alone: pg_restore only reads the file.
    assert (started.count("[hunter2]"), started.count("hunter")) == (1, 1)
    assert "hunter" not in robot.cli("db", "url").stdout
    arguments = robot.cli("db", "shell", "-c", r"\! cat /proc/$PPID/cmdline").stdout
    assert "--dbname" in arguments
    assert "hunter" not in arguments
