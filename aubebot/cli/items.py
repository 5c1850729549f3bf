"""aubebot items"""

import click

from aubebot.cli._shared import json_option, open_database, print_listing


@click.command()
@click.option("-n", "count", default=20, type=click.IntRange(1, 100_000), help="How many (20).")
@json_option
def command(count: int, as_json: bool) -> None:
    """Show the newest of the items last collected."""
    from aubebot.store import items

    rows = [row._asdict() for row in items.newest(open_database(), count)]
    for row in [] if as_json else rows:
        row["published_at"] = row["published_on"] or row["published_at"]
    print_listing(rows, ("id", "published_at", "text_status", "title"), as_json, "No items yet.")
