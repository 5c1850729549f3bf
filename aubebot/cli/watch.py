"""aubebot watch"""

import re
from dataclasses import asdict
from datetime import time
from typing import Any

import click

from aubebot.cli import _addresses
from aubebot.cli._filters import QueryCommand, read_filters, source_options
from aubebot.cli._shared import as_cell, json_option, open_database, print_listing
from aubebot.common.words import counted

_SAMPLES = 5

notify_option = click.option(
    "--notify",
    "urls",
    multiple=True,
    metavar="URL",
    callback=_addresses.checked,
    help="An Apprise address, such as mailtos://... or ntfys://... Repeat for several.",
)
digest_option = click.option(
    "--digest", metavar="HH:MM", help="One message a day, at the first run after that time."
)


@click.group()
def command() -> None:
    """Saved searches, whose new matches each run tells of."""


@command.command(cls=QueryCommand)
@click.argument("name")
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@source_options
@notify_option
@digest_option
def add(
    name: str, words: tuple[str, ...], urls: list[str], digest: str | None, **typed: Any
) -> None:
    """Watch for what comes from now on. QUERY is as for search."""
    from aubebot.store import notifications, watches

    filters, hour, db = read_filters(words, typed), _hour(digest), open_database()
    with db.transaction():
        notifications.set_addresses(db, watches.add(db, name, filters, hour), urls)
    where = "Check its addresses with `aubebot watch test`." if urls else "It notifies nobody."
    click.echo(as_cell(f"Added the watch {name!r}. {where}"))


@command.command(cls=QueryCommand)
@click.argument("name")
@click.option("--name", "new_name", help="Another name.")
@click.option("--query", help="Another query.")
@source_options
@notify_option
@click.option("--no-notify", is_flag=True, help="Forget its addresses, and what waits for them.")
@digest_option
def edit(
    name: str,
    new_name: str | None,
    query: str | None,
    urls: list[str],
    no_notify: bool,
    digest: str | None,
    **typed: Any,
) -> None:
    """Change what is given; "" clears it. --notify replaces all its addresses."""
    from aubebot.store import notifications, watches

    if urls and no_notify:
        raise click.UsageError("Choose one of --notify and --no-notify.")
    db = open_database()
    watch = watches.named(db, name)
    typed = {key: getattr(watch, key) if value is None else value for key, value in typed.items()}
    filters = read_filters([watch.query if query is None else query], typed)
    hour = watch.digest if digest is None else _hour(digest)
    with db.transaction():
        watches.edit(db, watch.id, new_name or watch.name, filters, hour)
        if urls or no_notify:
            notifications.set_addresses(db, watch.id, urls)
    click.echo(as_cell(f"Saved the watch {new_name or watch.name!r}."))


@command.command("list")
@json_option
def list_watches(as_json: bool) -> None:
    """Show the watches, and of their addresses only the kind."""
    from aubebot.store import notifications, watches

    db = open_database()
    receivers = notifications.receivers(db)
    rows = []
    for watch in watches.listing(db):
        own = [receiver for receiver in receivers if receiver.watch_id == watch.id]
        shown = {
            "digest": watch.digest and watch.digest.isoformat("minutes"),
            "notify": sorted(receiver.scheme for receiver in own),
            "waiting": max((receiver.waiting for receiver in own), default=0),
        }
        rows.append(asdict(watch) | shown)
    columns = ("name", "query", "source", "tag", "language", "digest", "notify", "matches")
    print_listing(rows, (*columns, "waiting"), as_json, "No watches. See: aubebot watch add --help")


@command.command()
@click.argument("name")
@click.option("-n", "count", default=20, type=click.IntRange(1, 100_000), help="How many (20).")
@json_option
def matches(name: str, count: int, as_json: bool) -> None:
    """Show what a watch has found, the latest first."""
    from aubebot.store import watches

    db = open_database()
    watch = watches.named(db, name)
    watches.record_matches(db)
    rows = [row._asdict() for row in watches.matches(db, watch.id, count)]
    columns = ("id", "matched_at", "source_name", "title", "url")
    print_listing(rows, columns, as_json, "Nothing has matched since the watch was added.")


@command.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a watch, with its addresses and what was waiting for them."""
    from aubebot.store import watches

    db = open_database()
    watch = watches.named(db, name)
    watches.remove(db, watch.id)
    click.echo(as_cell(f"Removed the watch {watch.name!r}."))


@command.command()
@click.argument("name")
def test(name: str) -> None:
    """Show stored items that fit a watch, and send its addresses a test message."""
    from aubebot.store import notifications, search, watches

    db = open_database()
    watch = watches.named(db, name)
    found = search.find(db, watch.filters, _SAMPLES)
    click.echo(
        f"The newest {counted(len(found), 'item')} to fit:" if found else "Nothing fits yet."
    )
    for row in found:
        click.echo(as_cell(f"  {as_cell(row.published_on or row.date)}  {row.title}"))
    if receivers := notifications.receivers_of(db, watch.id):
        body = f"This is a test. New matches of the watch {watch.name} will be sent here."
        _addresses.send_test(receivers, f"{watch.name}: test", body)
    else:
        click.echo("It has no address, so nothing was sent. See: aubebot watch edit --help")


def _hour(typed: str | None) -> time | None:
    if not typed:
        return None
    if parts := re.fullmatch(r"([01]?\d|2[0-3])(?:[:h]([0-5]\d)|h)", typed.strip()):
        return time(int(parts[1]), int(parts[2] or 0))
    raise click.BadParameter("write a time of day such as 07:30.", param_hint="--digest")
