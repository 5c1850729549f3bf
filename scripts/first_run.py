"""`make run`: add SOURCES, run one cycle, show the newest items. With no source, the newsstand."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from aubebot.config import Config

NEWSSTAND = Path(__file__).parents[1] / "examples" / "newsstand"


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


def main() -> None:
    if sources := os.environ.get("SOURCES", "").strip():
        aubebot("sources", "add", *sources.split())
    if has_sources():
        cycle()
    else:
        visit_the_newsstand()


if __name__ == "__main__":
    main()
