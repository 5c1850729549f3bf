"""Find the machine's own PostgreSQL programs, with or without a PATH."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from aubebot.common.errors import AubeBotError

# Debian, Red Hat and Homebrew keep the server's programs off the PATH.
_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "usr/local/bin",
    "usr/bin",
)


def find(program: str, major: int | None = None) -> Path:
    """`program` of that major version, or the newest installed."""
    found = {_major(path): path for path in _candidates(program)}
    if path := found.get(major or max(found, default=0)):
        return path
    version = f" {major}" if major else ""
    raise AubeBotError(
        f"PostgreSQL{version} is not installed ({program} was not found). Install it "
        f"(Debian: apt-get install postgresql{version.replace(' ', '-')}), "
        "or set AUBEBOT_DATABASE_URL."
    )


def client(program: str, server_version: int) -> Path:
    """pg_dump and its kin are at their safest with a server of their own version."""
    try:
        return find(program, server_version // 10000)
    except AubeBotError:
        return find(program)


def _candidates(program: str) -> Iterator[Path]:
    if on_path := shutil.which(program):
        yield Path(on_path)
    for folder in reversed(_FOLDERS):
        yield from Path("/").glob(f"{folder}/{program}")


def _major(program: Path) -> int:
    printed = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    version = re.search(r"\) (\d+)", printed)
    return int(version[1]) if version else -1
