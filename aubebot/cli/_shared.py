"""What the commands have in common: the database, the policy, and listings."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from aubebot.policy import Policy
    from aubebot.store.database import Database

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

# Others' text must not drive the terminal.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def open_database() -> "Database":
    """Connect for as long as the command runs."""
    from aubebot.common.config import Config
    from aubebot.store.database import connect

    db = connect(Config.read())
    click.get_current_context().call_on_close(db.close)
    return db


def current_policy() -> "Policy":
    from aubebot.common.config import Config
    from aubebot.policy import load_policy

    return load_policy(Config.read().policy)


def print_json(value: Any) -> None:
    def plain(other: Any) -> str:
        return other.isoformat() if isinstance(other, datetime) else str(other)

    click.echo(json.dumps(value, ensure_ascii=False, indent=2, default=plain))


def as_cell(value: Any) -> str:
    if isinstance(value, datetime):
        return value.astimezone().strftime("%Y-%m-%d %H:%M")
    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    return "" if value is None else _CONTROLS.sub(" ", str(value))


def print_listing(
    rows: Sequence[Mapping[str, Any]], columns: Sequence[str], as_json: bool, empty: str
) -> None:
    """One JSON array of whole rows, or a table of `columns`."""
    if as_json:
        print_json(rows)
    elif not rows:
        click.echo(empty)
    else:
        table = [list(columns)] + [[as_cell(row[name]) for name in columns] for row in rows]
        widths = [min(70, max(map(len, column))) for column in zip(*table, strict=True)]
        lines = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in table)
        click.echo("\n".join(lines))
