"""aubebot stories"""

from dataclasses import asdict

import click

from aubebot.cli._shared import json_option, open_database, print_listing


@click.group(invoke_without_command=True)
@click.option(
    "--hours",
    default=24,
    type=click.IntRange(1, 1_000_000),
    help="How far back the list goes (24).",
)
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(1, 1_000_000),
    help="How many to list (50; 1,000 with --json).",
)
@click.option("--query", default="", help="Only stories with an item that this search finds.")
@click.option("--tag", default="", help="Only stories with an item from a source with this tag.")
@click.option("--language", "--lang", default="", metavar="CODE", help="Such as fr.")
@click.option("--watch", default="", metavar="NAME", help="Only stories that match this watch.")
@json_option
@click.pass_context
def command(
    context: click.Context, /, hours: int, limit: int | None, as_json: bool, **typed: str
) -> None:
    """Group new items into stories and list those of the last day.

    Those that match a watch come first. They are ranked by independent publishers and by pace:
    how many of those joined in the last six hours.
    """
    if context.invoked_subcommand:
        return
    from aubebot.newsroom.stories import beats, grouping
    from aubebot.store import watches

    db = open_database()
    grouping.group_new(db, progress=lambda done: click.echo(f"{done:,} items grouped", err=True))
    limit = limit or (1000 if as_json else 50)
    watched = beats.watched_items(db, watches.listing(db), hours)
    listed = beats.ranked(db, beats.Beat(**typed), watched, hours, limit + 1)
    rows = [vars(story) for story in listed]
    if not as_json:
        rows = [row | {"last_at": row["last_on"] or row["last_at"]} for row in rows]
    if_any = ("watches",) if any(story.watches for story in listed) else ()
    columns = ("id", "publishers", "pace", "items", "last_at", *if_any, "title")
    such = "such " if any(typed.values()) else ""
    empty = f"No {such}story in the last {hours} hours. Look further back with --hours."
    print_listing(rows[:limit], columns, as_json, empty)
    if len(rows) > limit:
        click.echo(f"These are the first {limit}. Ask for more with -n.", err=True)


@command.command()
@click.argument("story", type=int)
@json_option
def show(story: int, as_json: bool) -> None:
    """List a story's items."""
    from aubebot.newsroom.stories import listing

    items = listing.load(open_database(), story).items
    rows = [asdict(item) | {"publisher": item.publisher, "date": item.date} for item in items]
    for row in rows:
        del row["body"]  # working-text
        if row["published_on"] and not as_json:
            row["date"] = row["published_on"]
    print_listing(rows, ("id", "date", "publisher", "copy_of", "text_status", "title"), as_json, "")


@command.command()
@click.argument("story", type=int)
@click.argument("others", type=int, nargs=-1, required=True, metavar="OTHER...")
def merge(story: int, others: tuple[int, ...]) -> None:
    """Merge other stories into STORY. Their ids then lead to it."""
    from aubebot.newsroom.stories import listing

    click.echo(f"Merged into story {listing.merge(open_database(), story, others)}.")


@command.command()
@click.argument("story", type=int)
@click.argument("items", type=int, nargs=-1, required=True, metavar="ITEM...")
def split(story: int, items: tuple[int, ...]) -> None:
    """Take items out of STORY, as a new story."""
    from aubebot.newsroom.stories import listing

    click.echo(f"Split off as story {listing.split(open_database(), story, items)}.")


@command.command()
@click.argument("items", type=int, nargs=-1, required=True, metavar="ITEM...")
@click.argument("story", type=int)
def move(items: tuple[int, ...], story: int) -> None:
    """Move items to STORY."""
    from aubebot.newsroom.stories import listing

    click.echo(f"Moved to story {listing.move(open_database(), items, story)}.")
