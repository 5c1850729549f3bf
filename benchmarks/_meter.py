"""CPU seconds of the commands that a block runs, and of the PostgreSQL that they use."""

import os
import resource
import time
from collections.abc import Callable
from pathlib import Path

from aubebot.store.database import Database, one


def server_pid(db: Database) -> int:
    return int(one(db, "SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1)"))


def cpu_seconds(action: Callable[[], object], server: int) -> tuple[float, float]:
    """What `action`'s commands used, and what the server with that pid used meanwhile."""
    commands, database = _commands(), _server(server)
    action()
    time.sleep(0.2)  # the server counts a connection's time once it has ended
    return _commands() - commands, _server(server) - database


def _commands() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _server(pid: int) -> float:
    ticks = 0
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = stat.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if pid in (int(stat.parent.name), int(fields[1])):
            ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")
