"""An installation under test, driven through its commands."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

from aubebot.common.config import Config
from aubebot.policy import load_policy
from aubebot.store import sources
from aubebot.store.database import connect

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
QUICK = {
    "host_gap_seconds": 0.02,
    "feed_interval_seconds": 0.05,
    "quota_window_seconds": 0.05,
    "wait_seconds": 10,
}


def clean_environment():
    unwanted = ("AUBEBOT_", "COLUMNS")
    return {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}


class Robot:
    def __init__(self, folder, database_url, base="aubebot"):
        self.folder = folder
        self.base = base
        self.env = clean_environment() | {
            "AUBEBOT_HOME": str(folder / "home"),
            "AUBEBOT_DATABASE_URL": database_url,
            "AUBEBOT_POLICY": str(folder / "policy.toml"),
            "AUBEBOT_SEMANTIC_MODEL": "off",
            "AUBEBOT_STORIES": "off",  # it would add half a second to most crawls
            "AUBEBOT_TRUSTED_NETWORKS": "127.0.0.0/8",
        }
        self._values = dict(QUICK)
        self._db = None
        self._started = []
        self.set_policy()

    def set_policy(self, **values):
        """Change keys of the policy, which starts as `base` with short times."""
        self._values |= values
        lines = [
            f"{name} = {'inf' if value == math.inf else json.dumps(value)}"
            for name, value in ({"extends": self.base} | self._values).items()
        ]
        (self.folder / "policy.toml").write_text("\n".join(lines))

    @property
    def policy(self):
        return load_policy(self.env["AUBEBOT_POLICY"])

    @property
    def db(self):
        if self._db is None or self._db.closed:
            self._db = connect(Config.read(self.env))
        return self._db

    def sql(self, query, *values):
        cursor = self.db.execute(query, values or None)
        return cursor.fetchall() if cursor.description else []

    def column(self, query, *values):
        return [row[0] for row in self.sql(query, *values)]

    def items(self):
        return self.sql("SELECT * FROM items ORDER BY source_id, published_at, id")

    def statuses(self):
        return [item.text_status for item in self.items()]

    def source(self, number=0):
        return self.sql("SELECT * FROM sources ORDER BY id")[number]

    def add(self, *urls):
        """What became of each."""
        return [one.change for one in sources.add_all(self.db, [(url, None, ()) for url in urls])]

    def resolve(self, names):
        """From now on the robot's DNS knows these host names, by their addresses, and no other."""
        folders = [str(ROOT / "tests/support/resolver"), os.environ.get("PYTHONPATH")]
        self.env["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
        self.env["TEST_HOST_NAMES"] = json.dumps(names)

    def cli(self, *arguments, code=0, stdin=None):
        """Run `aubebot`, away from the checkout, and check its exit code unless that is None."""
        command = [BIN / "aubebot", *map(str, arguments)]
        return self._finish(self._start(command, self.folder), code, stdin)

    def json(self, *arguments, code=0):
        return json.loads(self.cli(*arguments, "--json", code=code).stdout)

    def crawl(self, *options, spider="feeds", code=0):
        return self._finish(self.start_crawl(*options, spider=spider), code)

    def start_crawl(self, *options, spider="feeds"):
        return self._start([BIN / "scrapy", "crawl", spider, *map(str, options)], ROOT)

    def close(self):
        for process in self._started:
            if process.poll() is None:
                process.kill()
                process.communicate()
        if self._db:
            self._db.close()

    def _start(self, command, folder):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self._started.append(
            subprocess.Popen(command, cwd=folder, env=self.env, text=True, **pipes)
        )
        return self._started[-1]

    def _finish(self, process, code, stdin=None):
        stdout, stderr = process.communicate(stdin, timeout=600)
        assert "Traceback" not in stderr, stderr
        assert code in (None, process.returncode), f"exit {process.returncode}: {stdout}{stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)
