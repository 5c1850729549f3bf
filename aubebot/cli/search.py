"""aubebot search"""

import sys
from typing import Any

import click

from aubebot.cli._filters import QueryCommand, filter_options, read_filters
from aubebot.cli._shared import as_cell, json_option, open_database, print_json


@click.command(cls=QueryCommand)
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@filter_options
@click.option(
    "-n", "--limit", "count", default=20, type=click.IntRange(1, 10_000), help="How many (20)."
)
@json_option
def command(words: tuple[str, ...], count: int, as_json: bool, **typed: Any) -> None:
    """Find items by their words, newest first.

    Accents, case and plurals do not matter. QUERY can hold "these very words", this OR that,
    -word, (groups) and prefix*, as in: aubebot search '"énergie solaire" -pétrole' --since 7d
    """
    from aubebot.store import search

    filters = read_filters(words, typed)
    rows = search.find(open_database(), filters, count)
    start, end = search.MARKS
    terminal = sys.stdout.isatty()

    def starred(text: str) -> str:
        return text.replace(start, "**").replace(end, "**")

    def shown(text: str) -> str:
        if not terminal:
            return as_cell(starred(text))
        pieces = map(as_cell, text.replace(end, start).split(start))
        return "".join(
            click.style(piece, bold=True, fg="yellow") if number % 2 else piece
            for number, piece in enumerate(pieces)
        )

    if as_json:
        marked = ("excerpt", "marked_title")
        print_json(
            [r._asdict() | {name: starred(getattr(r, name)) for name in marked} for r in rows]
        )
        return
    for row in rows:
        story = f"story {row.story_id}" if row.story_id else None
        publisher = row.publisher if row.publisher != row.source_name else None
        about = (row.published_on or row.date, row.source_name, publisher, row.authors)
        corrected = f"updated {as_cell(row.updated_at)}" if row.updated_at else None
        # In a pipe the title stays exact, so a match in it alone is shown as the excerpt.
        lines = (
            shown(row.marked_title) if terminal else as_cell(row.title),
            " · ".join(
                as_cell(part) for part in (*about, corrected, f"item {row.id}", story) if part
            ),
            shown(row.excerpt if terminal or start in row.excerpt else row.marked_title),
            as_cell(row.final_url or row.url),
        )
        click.echo("\n  ".join(filter(None, lines)) + "\n")
    if not rows:
        click.echo("Nothing found.")
