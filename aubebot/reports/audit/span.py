"""The stretch of the ledger under audit, and the way to query it."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from datetime import datetime, timedelta
from importlib.resources import files
from itertools import accumulate
from typing import Any, NamedTuple

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.sql import SQL

from aubebot.common.addresses import host_of, typed
from aubebot.common.domains import registered_domain
from aubebot.policy import Policy
from aubebot.store import site_requests
from aubebot.store.database import Database, one

DEFAULT_SPAN = timedelta(days=1)
LONG_SPAN_ROWS = 10_000


class Site(NamedTuple):
    name: str
    hosts: list[str]  # the name, its "www." and the subdomains that were visited
    others: list[str]  # some visited names under it that are other people's, as under github.io


def site_of(db: Database, host: str) -> Site:
    """The site that a person means by `host`. Raises ValueError if that is no host."""
    is_ipv6 = host.count(":") > 1 and "/" not in host and "[" not in host
    name = host_of(typed(f"[{host}]" if is_ipv6 else host)).removeprefix("www.")
    hosts = [name, f"www.{name}"]
    others: list[str] = []
    for found in site_requests.subdomains(db, name):
        if found not in hosts:
            (hosts if registered_domain(found) == registered_domain(name) else others).append(found)
    return Site(name, hosts, others[:10])


def _sql(name: str) -> str:
    return (files("aubebot.reports.audit") / "queries" / f"{name}.sql").read_text(encoding="utf-8")


class Span:
    """Queries made through it see the tables of queries/_tables.sql, and `values` as parameters."""

    has_own_snapshot = False  # or it is inside a caller's transaction, which no twin can join

    def __init__(
        self, db: Database, since: datetime | None, host: str | None, until: datetime | None
    ) -> None:
        self._db = db
        self.site = site_of(db, host) if host is not None else None
        self.values: dict[str, Any] = {
            "since": since or (until or datetime.now().astimezone()) - DEFAULT_SPAN,
            "until": until,
            "hosts": self.site.hosts if self.site else None,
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

    def policies(self) -> list[Policy]:
        """Those that were in force, oldest first. Empty before the first run."""
        recorded = site_requests.policies(self._db, self.values["first"], self.values["last_run"])
        return [Policy.from_values(values) for values in recorded]

    @contextmanager
    def twin(self) -> Iterator["Span"]:
        """The same span and snapshot on a connection of its own, if it is long enough to gain."""
        other = copy(self)
        other.values = dict(self.values)
        is_short = self.values["last"] - self.values["first"] < LONG_SPAN_ROWS
        if is_short or not self.has_own_snapshot:
            yield other
            return
        info, snapshot = self._db.info, one(self._db, "SELECT pg_export_snapshot()")
        options: dict[str, Any] = {"autocommit": True, "row_factory": self._db.row_factory}
        with psycopg.connect(info.dsn, password=info.password, **options) as db, _reading(db):
            db.execute(SQL("SET TRANSACTION SNAPSHOT {}").format(snapshot))
            other._db = db
            yield other


@contextmanager
def open_span(
    db: Database, since: datetime | None, host: str | None, until: datetime | None
) -> Iterator[Span]:
    with _reading(db) as has_own_snapshot:
        span = Span(db, since, host, until)
        span.has_own_snapshot = has_own_snapshot
        yield span


@contextmanager
def _reading(db: Database) -> Iterator[bool]:
    """One snapshot for all the queries, so that a run under way cannot confuse them."""
    in_transaction = db.info.transaction_status != TransactionStatus.IDLE
    with db.transaction():
        if not in_transaction:
            db.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        db.execute("SET LOCAL jit = off; SET LOCAL work_mem = '64MB'")
        yield not in_transaction
