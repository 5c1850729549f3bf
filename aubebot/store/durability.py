"""A run's commits do not wait for the disk, except those that a promise rests on."""

from collections.abc import Iterator
from contextlib import contextmanager

from aubebot.store.database import Database

# In any statement of a transaction, this makes its commit wait.
WAIT_FOR_DISK = "set_config('synchronous_commit', 'on', true)"


@contextmanager
def durably(db: Database) -> Iterator[None]:
    """A transaction that survives a crash of the server, as does any that it is part of."""
    with db.transaction():
        db.execute(f"SELECT {WAIT_FOR_DISK}")
        yield
