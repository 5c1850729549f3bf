"""Other feed readers, each set to fetch every feed once and to index what it stores."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg

from tests.support.robot import Robot


def _run(*command: object, **environment: str) -> None:
    # Real feeds name real hosts: anything but loopback is sent to a proxy that is not there.
    nowhere = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), "http://127.0.0.1:1")
    proxies = nowhere if "DATABASE_URL" in environment else {}
    env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"} | proxies | environment
    subprocess.run([*map(str, command)], env=env, check=True, capture_output=True, timeout=900)


def _sqlite_count(path: Path, table: str) -> int:
    with closing(sqlite3.connect(path)) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


class Reader:
    """lemon24's reader, with its search index kept up to date."""

    name = "reader"

    @staticmethod
    def is_installed() -> bool:
        return not subprocess.run(
            [sys.executable, "-c", "import reader"], capture_output=True
        ).returncode

    def __init__(self, robot: Robot, feeds: list[str]) -> None:
        self._file = robot.folder / "reader.sqlite"
        self._python(f"for url in {feeds!r}: r.add_feed(url)")

    def before_read(self) -> None:
        """Nothing to do."""

    def read(self) -> None:
        self._python("r.update_feeds(scheduled=False); r.update_search()")

    def entries(self) -> int:
        return _sqlite_count(self._file, "entries")

    def _python(self, code: str) -> None:
        opening = f"import reader; r = reader.make_reader({str(self._file)!r}, search_enabled=True)"
        _run(sys.executable, "-c", f"{opening}\n{code}")


class Newsboat:
    name = "newsboat"

    @staticmethod
    def is_installed() -> bool:
        return bool(shutil.which("newsboat"))

    def __init__(self, robot: Robot, feeds: list[str]) -> None:
        self._home = robot.folder
        (self._home / "urls").write_text("\n".join(feeds) + "\n")

    def before_read(self) -> None:
        """Nothing to do."""

    def read(self) -> None:
        files = ("-u", self._home / "urls", "-c", self._home / "newsboat.sqlite")
        _run("newsboat", *files, "-x", "reload", HOME=str(self._home))

    def entries(self) -> int:
        return _sqlite_count(self._home / "newsboat.sqlite", "rss_item")


class Miniflux:
    """On the same PostgreSQL as AubeBot, in a database of its own."""

    name = "Miniflux"

    @staticmethod
    def is_installed() -> bool:
        return bool(shutil.which("miniflux"))

    def __init__(self, robot: Robot, feeds: list[str]) -> None:
        robot.sql("CREATE DATABASE miniflux")
        self._url = f"host={robot.db.info.host} user=aubebot dbname=miniflux sslmode=disable"
        self._miniflux("-migrate")
        with psycopg.connect(self._url) as db:
            db.execute(
                """INSERT INTO users (username) VALUES ('bench');
                   INSERT INTO integrations (user_id) VALUES (1);
                   INSERT INTO categories (user_id, title) VALUES (1, 'All');
                   INSERT INTO icons (hash, mime_type, content) VALUES ('', 'image/png', '')"""
            )
            db.execute(
                """INSERT INTO feeds (user_id, category_id, title, feed_url, site_url)
                   SELECT 1, 1, url, url, url FROM unnest(%s::text[]) url""",
                [feeds],
            )
            db.execute("INSERT INTO feed_icons SELECT id, 1 FROM feeds")  # so that none is fetched

    def before_read(self) -> None:
        with psycopg.connect(self._url) as db:
            db.execute("UPDATE feeds SET next_check_at = now() - interval '1 day'")

    def read(self) -> None:
        self._miniflux("-refresh-feeds")

    def entries(self) -> int:
        with psycopg.connect(self._url) as db:
            return db.execute("SELECT count(*) FROM entries").fetchall()[0][0]

    def _miniflux(self, option: str) -> None:
        _run("miniflux", option, DATABASE_URL=self._url, BATCH_SIZE="10000", LOG_LEVEL="error")


PEERS = (Reader, Newsboat, Miniflux)
