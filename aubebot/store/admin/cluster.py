"""The private PostgreSQL under the home: created on first use, started whenever it is down."""

import fcntl
import hashlib
import logging
import os
import pwd
import re
import shlex
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from psycopg import pq

from aubebot.common.errors import AubeBotError
from aubebot.common.words import size
from aubebot.store.admin import binaries

logger = logging.getLogger(__name__)

_PORT = 5432  # only names the socket
_LONGEST_SOCKET_FOLDER = 85
_START_SECONDS = 300  # recovery after a crash can be slow
_ROOM_TO_START = 32 * 2**20  # two files of its write-ahead log
_FATAL = re.compile(r"(?:FATAL|PANIC): +(.+)")
_SETTINGS = """
listen_addresses = ''
unix_socket_permissions = 0700
jit = off
# A failed statement can quote a publisher's text or a password.
log_min_error_statement = panic
log_error_verbosity = terse
log_checkpoints = off
"""
# The owner comes through the socket, whose folder is private. TCP is for editors alone.
_ACCESS = """\
local all all trust
host aubebot +aubebot_editors all scram-sha-256
"""


class Endpoint(NamedTuple):
    address: str
    port: int

    def obstacle(self) -> str | None:
        """Why no server could listen here now."""
        family = socket.AF_INET6 if ":" in self.address else socket.AF_INET
        try:
            socket.create_server(self, family=family).close()
        except OSError as error:
            return os.strerror(error.errno or 0)
        return None


class Cluster:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.folder = home / "postgres"
        self.data = self.folder / "data"
        self._name = "aubebot-" + hashlib.sha256(bytes(home)).hexdigest()[:16]
        # Not TMPDIR: cron and a shell must agree on the place.
        fits = len(bytes(self.folder)) <= _LONGEST_SOCKET_FOLDER and "," not in str(home)
        self.sockets = self.folder if fits else Path("/tmp", self._name)

    @property
    def url(self) -> str:
        return f"postgresql://aubebot@/aubebot?host={quote(str(self.sockets))}&port={_PORT}"

    def start(self) -> str:
        """Make sure that the cluster is up, and return its URL."""
        try:
            if not self._answers():
                with self._alone():
                    self._bring_up()
        except OSError as error:
            raise AubeBotError(
                f"Cannot use {error.filename or self.home}: {error.strerror}. "
                "Set AUBEBOT_HOME to a folder of your own."
            ) from None
        return self.url

    def stop(self) -> bool:
        """Stop the cluster. False if it was not running."""
        if not self._is_running():
            return False
        with self._alone():
            self._stop()
        return True

    @property
    def endpoint(self) -> Endpoint | None:
        """Where the operator has asked it to listen on TCP, if anywhere."""
        try:
            address, port = (self.folder / "listen").read_text().split()
        except FileNotFoundError:
            return None
        return Endpoint(address, int(port))

    def listens_on(self, endpoint: Endpoint) -> bool:
        recorded = self._pid_file()
        return recorded[3:4] + recorded[5:6] == [str(endpoint.port), endpoint.address]

    def listen(self, endpoint: Endpoint | None) -> None:
        """Restart on `endpoint`, or with no TCP at all, and keep to that from now on."""
        with self._alone():
            if endpoint:
                draft = self.folder / "listen.new"
                draft.write_text(f"{endpoint.address} {endpoint.port}\n")
                draft.chmod(0o644)  # root may write it, and the folder's owner must read it
                draft.replace(self.folder / "listen")
            else:
                (self.folder / "listen").unlink(missing_ok=True)
            self._stop()
            self._bring_up()

    def _stop(self) -> None:
        if self._is_running():
            self._run("pg_ctl", "stop", "--mode=fast", "--pgdata={folder}/data")

    def _bring_up(self) -> None:
        self._make_private(self.folder)
        self._make_private(self.sockets)
        if not self.data.exists():
            self._create()
        deadline = time.monotonic() + _START_SECONDS
        while not self._answers():
            if not self._is_running():
                self._launch()
            elif time.monotonic() > deadline:
                raise AubeBotError(f"PostgreSQL does not answer: see {self.folder / 'log'}.")
            else:
                time.sleep(0.05)

    def _create(self) -> None:
        """Build aside and rename, so that a kill never leaves half a cluster."""
        for leftover in self.folder.glob("new-*"):
            shutil.rmtree(leftover, ignore_errors=True)
        new = f"new-{os.getpid()}"
        self._run(
            "initdb",
            f"--pgdata={{folder}}/{new}",
            "--username=aubebot",
            "--encoding=UTF8",
            "--locale=C.UTF-8",
            "--auth=reject",
        )
        (self.folder / new / "pg_hba.conf").write_text(_ACCESS)
        with (self.folder / new / "postgresql.conf").open("a") as settings:
            settings.write(_SETTINGS)
        single_user = ("--single", "-D", f"{{folder}}/{new}", "-c", "exit_on_error=on", "postgres")
        self._run("postgres", *single_user, stdin="CREATE DATABASE aubebot\n")
        (self.folder / new).rename(self.data)

    def _launch(self) -> None:
        if Path("/proc/self").exists():
            # After a reboot these name a process that is now somebody else's.
            for stale in (self.data / "postmaster.pid", *self.sockets.glob(".s.PGSQL.*.lock")):
                stale.unlink(missing_ok=True)
        sockets = "'{folder}'" if self.sockets == self.folder else shlex.quote(str(self.sockets))
        options = f"-c cluster_name={self._name} -k {sockets}"
        if endpoint := self.endpoint:
            if obstacle := endpoint.obstacle():  # no reason to stop collecting
                logger.warning("Editors cannot connect to %s, port %s: %s.", *endpoint, obstacle)
            else:
                options += f" -h {shlex.quote(endpoint.address)} -p {endpoint.port}"
                self._keep_url(endpoint.port)
        self._run(
            "pg_ctl",
            "start",
            "--pgdata={folder}/data",
            "--log={folder}/log",
            f"--timeout={_START_SECONDS}",
            f"--options={options}",
        )

    def _keep_url(self, port: int) -> None:
        """The socket is named after the port, but a URL that somebody saved must go on working."""
        if port != _PORT:
            usual = self.sockets / f".s.PGSQL.{_PORT}"
            usual.unlink(missing_ok=True)
            usual.symlink_to(f".s.PGSQL.{port}")

    def _answers(self) -> bool:
        # Whoever owns the socket's folder could pose as the database.
        if not (self.data.exists() and self._is_private(self.sockets)):
            return False
        return pq.PGconn.ping(self.url.encode()) == pq.Ping.OK

    def _is_running(self) -> bool:
        """Whether the recorded process is still this cluster's server. pg_ctl trusts any pid."""
        if not (recorded := self._pid_file()):
            return False
        if not Path("/proc/self").exists():
            return pq.PGconn.ping(self.url.encode()) != pq.Ping.NO_RESPONSE
        try:
            return self._name.encode() in Path("/proc", recorded[0], "cmdline").read_bytes()
        except OSError:
            return False

    def _pid_file(self) -> list[str]:
        try:
            return (self.data / "postmaster.pid").read_text().splitlines()
        except FileNotFoundError:
            return []

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = os.open(self.home, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        finally:
            os.close(lock)

    def _owner(self) -> tuple[int, int]:
        """The account that runs the server, which refuses to be root."""
        if os.geteuid() != 0:
            return os.geteuid(), os.getegid()
        if self.folder.exists() and (found := self.folder.stat()).st_uid != 0:
            return found.st_uid, found.st_gid
        try:
            account = pwd.getpwnam("postgres")
        except KeyError:
            raise AubeBotError(
                "As root, the private database runs under the account 'postgres', which does not "
                "exist. Install your system's PostgreSQL package, or set AUBEBOT_DATABASE_URL."
            ) from None
        return account.pw_uid, account.pw_gid

    def _is_private(self, folder: Path) -> bool:
        return folder.exists() and folder.lstat().st_uid == self._owner()[0]

    def _make_private(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.lstat().st_uid == os.geteuid():
            os.chown(folder, *self._owner())
        if not self._is_private(folder):
            raise AubeBotError(f"{folder} belongs to another account, so it cannot be private.")
        folder.chmod(0o700)

    def _run(self, program: str, *arguments: str, stdin: str = "") -> None:
        """Run a server program as the owner. `{folder}` in an argument is the cluster's folder."""
        version = self.data / "PG_VERSION"
        major = int(version.read_text()) if version.exists() else None
        path = binaries.find("initdb", major).resolve().with_name(program)
        handle = os.open(self.folder, os.O_RDONLY)
        folder, account = str(self.folder), dict[str, Any]()
        if os.geteuid() == 0:
            # The account may not pass the home's parents (/root is 0700): hand it the open folder.
            user, group = self._owner()
            account = {"user": user, "group": group, "extra_groups": [], "pass_fds": [handle]}
            folder = f"/proc/self/fd/{handle}"
        try:
            done = subprocess.run(
                [path, *(argument.replace("{folder}", folder) for argument in arguments)],
                input=stdin,
                capture_output=True,
                text=True,
                cwd="/",
                env={"PATH": os.defpath, "LC_ALL": "C"},
                start_new_session=True,
                **account,
            )
        finally:
            os.close(handle)
        if done.returncode:
            cause = " ".join(done.stderr.split()).replace(folder, str(self.folder))
            raise AubeBotError(
                f"PostgreSQL's {program} failed in {self.folder}: {self._known_cause() or cause}"
            )

    def _known_cause(self) -> str | None:
        """pg_ctl only says to read the log, which a full disk leaves empty."""
        if (free := shutil.disk_usage(self.folder).free) < _ROOM_TO_START:
            return f"the disk is full ({size(free)} free). Make room on it, and try again."
        log = self.folder / "log"
        last_lines = log.read_text(errors="replace").splitlines()[-5:] if log.exists() else []
        fatal = [found[1] for line in last_lines if (found := _FATAL.search(line))]
        return fatal[0] if fatal else None
