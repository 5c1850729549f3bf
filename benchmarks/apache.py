"""Five reads of an unchanged feed on Debian's Apache, whose mod_deflate ignores its own ETag."""

import os
import socket
import subprocess
import tempfile
from pathlib import Path

from benchmarks._installation import installation
from tests.support.content import LONG_TEXT, entry, feed
from tests.support.web import wait_until

APACHE = Path("/usr/sbin/apache2")
CONFIGURATION = """
LoadModule mpm_event_module /usr/lib/apache2/modules/mod_mpm_event.so
LoadModule authz_core_module /usr/lib/apache2/modules/mod_authz_core.so
LoadModule deflate_module /usr/lib/apache2/modules/mod_deflate.so
ServerName localhost
Listen 127.0.0.1:{port}
DocumentRoot {folder}
PidFile {folder}/pid
ErrorLog {folder}/errors
SetOutputFilter DEFLATE
"""


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def main(shared: Path) -> None:
    if not APACHE.exists():
        print("Not measured: install the package apache2-bin.")
        return
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as name, installation() as robot:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "feed.xml").write_text(feed([entry(1, text=LONG_TEXT)]).body)
        (folder / "robots.txt").write_text("User-agent: *\n" + "Disallow: /private\n" * 20)
        user = "User www-data\nGroup www-data\n" if os.geteuid() == 0 else ""
        (folder / "conf").write_text(CONFIGURATION.format(port=port, folder=folder) + user)
        with subprocess.Popen([APACHE, "-X", "-f", folder / "conf"]) as apache:
            try:
                wait_until(lambda: is_listening(port), 10)
                robot.add(f"http://127.0.0.1:{port}/feed.xml")
                for _ in range(5):
                    robot.crawl()
            finally:
                apache.kill()
        robot.cli("audit")
        for kind in ("robots", "feed"):
            query = "SELECT status FROM requests WHERE kind = %s ORDER BY id"
            print(f"{kind}: answered", *robot.column(query, kind))
