"""A throw-away PostgreSQL that hands out empty databases."""

import itertools
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from aubebot.common.config import Config
from aubebot.store.admin.cluster import Cluster
from aubebot.store.database import connect


class Server:
    def __init__(self, cluster):
        self.cluster = cluster
        self._numbers = itertools.count()

    def admin(self):
        return psycopg.connect(self.cluster.url, dbname="postgres", autocommit=True)

    def new_database(self, migrated=True):
        """Its URL."""
        name = f"test_{next(self._numbers)}"
        with self.admin() as admin:
            admin.execute(
                f"CREATE DATABASE {name} TEMPLATE {'aubebot' if migrated else 'template0'}"
            )
        return self.cluster.url.replace("/aubebot?", f"/{name}?")


@contextmanager
def temporary_server(durable=False):
    with tempfile.TemporaryDirectory(prefix="aubebot-") as home:
        server = Server(Cluster(Path(home)))
        try:
            connect(Config.read({"AUBEBOT_HOME": home})).close()
            if not durable:
                with server.admin() as admin:
                    admin.execute("ALTER SYSTEM SET fsync = off")
                    admin.execute("SELECT pg_reload_conf()")
            yield server
        finally:
            server.cluster.stop()
