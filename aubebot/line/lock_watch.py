"""Notice at once when the database connection drops, for the lock on the line goes with it."""

import asyncio
import os
from collections.abc import Callable

import psycopg

from aubebot.store.database import Database


class LockWatch:
    def __init__(self, db: Database, on_loss: Callable[[psycopg.Error], None]) -> None:
        self._db, self._on_loss = db, on_loss
        self._socket: int | None = None

    def start(self) -> None:
        self._socket = os.dup(self._db.fileno())  # libpq closes its own without telling the loop
        asyncio.get_running_loop().add_reader(self._socket, self._check)

    def stop(self) -> None:
        if self._socket is not None:
            asyncio.get_running_loop().remove_reader(self._socket)
            os.close(self._socket)
            self._socket = None

    def _check(self) -> None:
        try:
            self._db.execute("SELECT 1")
        except psycopg.Error as error:
            self._on_loss(error)
