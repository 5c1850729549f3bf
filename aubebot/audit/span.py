"""The stretch of the ledger under audit, and the way to query it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from importlib.resources import files
from itertools import accumulate
from typing import Any

from aubebot.addresses import host_of, typed
from aubebot.store.database import Database

DEFAULT_SPAN = timedelta(days=1)


def site_names(host: str) -> list[str]:
    """A host as a person typed it, with and without "www.". Raises ValueError if it is none."""
    is_ipv6 = host.count(":") > 1 and "/" not in host and "[" not in host
    name = host_of(typed(f"[{host}]" if is_ipv6 else host)).removeprefix("www.")
    return [name, f"www.{name}"]


def _sql(name: str) -> str:
    return (files("aubebot.audit") / "queries" / f"{name}.sql").read_text(encoding="utf-8")


class Span:
    """Queries made through it see the tables of queries/_tables.sql, and `values` as parameters."""

    def __init__(
        self, db: Database, since: datetime | None, host: str | None, until: datetime | None
    ) -> None:
        self._db = db
        self.values: dict[str, Any] = {
            "since": since or (until or datetime.now().astimezone()) - DEFAULT_SPAN,
            "until": until,
            "hosts": site_names(host) if host is not None else None,
        }
        self.values |= db.execute(_sql("_bounds"), self.values).fetchall()[0]._asdict()
        set_backs = self.values.pop("set_backs")
        self.values["shifts"] = list(accumulate(set_backs, initial=timedelta()))

    def rows(self, name: str, around: str | None = None) -> list[Any]:
        """The rows of a query, or those of the query `around`, which sees it as `judged`."""
        query = f"SELECT * FROM ({_sql(name)}) listed"
        if around:
            query = f", judged AS ({_sql(name)}) {_sql(around)}"
        # Each plan depends on the span and the host, so none is worth preparing.
        return self._db.execute(_sql("_tables") + query, self.values, prepare=False).fetchall()


@contextmanager
def open_span(
    db: Database, since: datetime | None, host: str | None, until: datetime | None
) -> Iterator[Span]:
    """One snapshot for all the queries, so that a run under way cannot confuse them."""
    with db.transaction():
        db.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        db.execute("SET LOCAL jit = off; SET LOCAL work_mem = '64MB'")
        yield Span(db, since, host, until)
