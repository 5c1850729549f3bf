"""What every page can reach: the database, the policy, the editor and the page number."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from flask import Flask, current_app, flash, g, redirect, request, session
from flask.typing import ResponseReturnValue
from werkzeug.routing import IntegerConverter

from aubebot.common.config import Config
from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.newsroom.desk import reasons
from aubebot.newsroom.desk.grouper import Grouper
from aubebot.newsroom.desk.recent import Recent
from aubebot.policy import Policy, load_policy
from aubebot.store.database import Database, connect

NAME_CHARS = 40
_LAST_PAGE = 400


@dataclass(frozen=True)
class Desk:
    config: Config
    grouper: Grouper
    recent: Recent


class Unavailable(Exception):
    """The database or the policy cannot be had, which no editor can put right."""


class _Id(IntegerConverter):
    regex = "[0-9]{1,18}"


def provide(app: Flask, shared: Desk) -> None:
    app.extensions["desk"] = shared
    app.url_map.converters["id"] = _Id
    app.teardown_request(lambda _: g.pop("db").close() if "db" in g else None)


def desk() -> Desk:
    shared: Desk = current_app.extensions["desk"]
    return shared


def db() -> Database:
    """One connection a request: an idle desk holds none, and outlives a restart or a restore."""
    if "db" not in g:
        try:
            g.db = connect(desk().config, "aubebot desk")
        except AubeBotError as error:
            raise Unavailable(error) from None
        g.db.execute("SET statement_timeout = '30s'; SET jit = off")
    connection: Database = g.db
    return connection


def policy() -> Policy:
    if "policy" not in g:
        try:
            g.policy = load_policy(desk().config.policy)
        except AubeBotError as error:
            raise Unavailable(error) from None
    loaded: Policy = g.policy
    return loaded


def editor() -> str:
    """The name of the person at this browser. Empty until they have given one."""
    return str(session.get("editor", ""))


def tidy_name(typed: str) -> str:
    return "".join(filter(str.isprintable, " ".join(typed.split())))[:NAME_CHARS].strip()


def go_back() -> ResponseReturnValue:
    """To the page that sent the form, if it is one of the desk's."""
    path = request.form.get("back", "")
    return redirect(path if re.fullmatch(r"/(?![/\\])[!-~]*", path) else "/", 303)


def ids(name: str) -> list[int]:
    """The numbers that a form sent under this name, each once."""
    return list(dict.fromkeys(map(typed_id, request.form.getlist(name))))


def typed_id(text: str) -> int:
    if not (found := re.fullmatch(r"\s*#?([0-9]{1,18})\s*", text)):
        raise AubeBotError(_("“%(text)s” is not a number.", text=text[:40]))
    return int(found[1])


@contextmanager
def telling_why_not() -> Iterator[None]:
    """What an editor can put right becomes a notice on the next page."""
    try:
        yield
    except AubeBotError as error:
        flash(reasons.of_error(error), "bad")


class PastTheLastPage(Exception):
    """The visitor is sent to the first one."""


class Page:
    """The `page` of the address. Ask for `wanted` rows after `skip`, and pass them to `take`."""

    def __init__(self, size: int) -> None:
        self.number = min(max(request.args.get("page", 1, type=int), 1), _LAST_PAGE)
        self.skip = (self.number - 1) * size
        self.wanted = size + 1
        self.has_next = False

    def take(self, rows: list[Any]) -> list[Any]:
        if self.skip and not rows:
            raise PastTheLastPage
        self.has_next = len(rows) >= self.wanted and self.number < _LAST_PAGE
        return rows[: self.wanted - 1]

    def among(self, rows: list[Any]) -> list[Any]:
        """This page's part of all the rows."""
        return self.take(rows[self.skip : self.skip + self.wanted])
