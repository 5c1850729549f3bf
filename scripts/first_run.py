"""`make run`: take SOURCES, run one cycle, show the newest items. With none, the newsstand."""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from aubebot.common.config import Config
from aubebot.common.errors import AubeBotError
from aubebot.policy import load_policy
from aubebot.policy.loading import SHIPPED

SECONDS_TO_OBJECT = 5
NEWSSTAND = Path(__file__).parents[1] / "examples" / "newsstand"
# A mistyped file name must not become a source: https://feeds.opml/
LIST_FILE = re.compile(r"(?i)[/.~].*|([^:.]*/)?[^:/]*\.(opml|xml|csv|tsv|txt|xlsx?|ods)")


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def aubebot(*arguments: str, capture: bool = False) -> str:
    command = [sys.executable, "-m", "aubebot", *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE if capture else None, text=True)
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


def has_sources() -> bool:
    config = Config.read()
    exists = config.database_url or (config.home / "postgres").exists()
    return bool(exists and json.loads(aubebot("sources", "list", "--json", capture=True)))


def say_who_knocks() -> None:
    """The first run gives the database its robot's name, and sites see that name for good."""
    try:
        policy = load_policy(Config.read().policy)
    except AubeBotError as error:
        sys.exit(f"Error: {error}")
    print(f"About to knock as {policy.token}, run by {policy.operator}: {policy.user_agent}")
    if any(policy.token == load_policy(name).token for name in SHIPPED):
        print(
            f"Unless you are {policy.operator}, press Ctrl-C and write your own identity first: "
            'see "Your own robot" in README.md.'
        )
        if sys.stdout.isatty():
            time.sleep(SECONDS_TO_OBJECT)
    sys.stdout.flush()


def cycle() -> None:
    aubebot("crawl")
    print(flush=True)
    aubebot("items")


def visit_the_newsstand() -> None:
    print("No sources yet: collecting an invented newsstand, served on this machine.", flush=True)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=NEWSSTAND))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    feeds = [f"http://127.0.0.1:{server.server_port}/{f.name}" for f in NEWSSTAND.glob("*.xml")]
    with tempfile.TemporaryDirectory(prefix="aubebot-") as home:
        os.environ.update(AUBEBOT_HOME=home, AUBEBOT_DATABASE_URL="", AUBEBOT_POLICY="aubebot")
        try:
            aubebot("sources", "add", *sorted(feeds))
            cycle()
        finally:
            aubebot("db", "stop", capture=True)
    print("\nThose rows were thrown away. For real ones: make run SOURCES=https://.../feed.xml")


def take(sources: str) -> None:
    """Files to import and addresses to add, between spaces. One file's name may have spaces."""
    words = [sources] if os.path.exists(os.path.expanduser(sources)) else sources.split()  # noqa: PTH110, PTH111
    for word in words:
        path = os.path.expanduser(word)  # noqa: PTH111 (pathlib's raises on an unknown ~name)
        if os.path.exists(path) or LIST_FILE.fullmatch(word):  # noqa: PTH110
            aubebot("sources", "import", "--", path)
        else:
            aubebot("sources", "add", "--", word)


def main() -> None:
    if sources := os.environ.get("SOURCES", "").strip():
        take(sources)
    if has_sources():
        say_who_knocks()
        cycle()
    else:
        visit_the_newsstand()


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
