"""aubebot sites"""

from dataclasses import asdict
from typing import BinaryIO

import click

from aubebot.cli._shared import as_cell, current_policy, json_option, open_database, print_listing
from aubebot.common.errors import AubeBotError

_NO_SITES = "No sites yet. Import a list: aubebot sites import FILE"
_SKIPS_SHOWN = 20


@click.group()
def command() -> None:
    """Keep a ranked list of sites, which `aubebot crawl sites` checks."""


@command.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--suffix", "suffixes", multiple=True, help="Only domains that end so, such as .cz.")
@click.option("--limit", "-n", type=click.IntRange(1), help="Only the best so many.")
@click.option("--skip-bad", is_flag=True, help="Import the good lines even if others are not.")
def import_sites(
    file: BinaryIO, suffixes: tuple[str, ...], limit: int | None, skip_bad: bool
) -> None:
    """Make FILE the list: Tranco's rank,domain or one site a line, plain or zipped.

    Sites that stay on the list keep their checks. Nothing is requested until the next crawl.
    """
    from aubebot.reading.lists.ranked_list import MAX_BYTES, read_ranked_list
    from aubebot.store import sites

    try:
        found = read_ranked_list(file.read(MAX_BYTES + 1), suffixes, limit)
        for skipped in found.skipped[:_SKIPS_SHOWN]:
            click.echo(as_cell(skipped), err=True)
        if found.skipped and not skip_bad:
            raise AubeBotError("correct these lines, or leave them out with --skip-bad")
        if not found.ranks:
            ending = f" that ends in {' or '.join(suffixes)}" if suffixes else ""
            raise AubeBotError(f"it names no site{ending}")
    except AubeBotError as error:
        raise AubeBotError(f"Nothing was imported from {file.name}: {error}.") from None
    came, left = sites.replace(open_database(), found.ranks)
    skips = f" Lines skipped: {len(found.skipped)}." if found.skipped else ""
    click.echo(f"Sites on the list: {len(found.ranks)} ({came} new, {left} dropped).{skips}")


@command.command("list")
@json_option
def list_sites(as_json: bool) -> None:
    """Show every site on the list, dead ones included, with what its last check found."""
    from aubebot.store import sites

    names = ("rank", "url", "outcome", "name", "checked_at", "reason")
    rows = [
        {name: getattr(site, name) for name in (*names, "alive", "final_url")}
        for site in sites.listed(open_database())
    ]
    print_listing(rows, names, as_json, _NO_SITES)


@command.command()
@click.option("-n", "count", default=100, type=click.IntRange(1), help="How many (100).")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "html"]),
    default="table",
    help="html is one self-contained page, with icons.",
)
@json_option
def top(count: int, form: str, as_json: bool) -> None:
    """Show the ranking: dead sites dropped, doubles merged, and movement since last week."""
    from aubebot.sites.ranking import ranking
    from aubebot.store import sites

    db, policy = open_database(), current_policy()
    places = ranking(db, policy)[:count]
    if unchecked := sum(place.checked_at is None for place in places):
        click.echo(f"Not checked yet: {unchecked}. Run: aubebot crawl sites", err=True)
    if form == "html" and not as_json:
        from aubebot.sites.top import top_page

        icons = sites.icons(db, [place.url for place in places])
        click.echo(top_page(places, icons, policy).encode(), nl=False)
        return
    as_json = as_json or form == "json"
    rows = [asdict(place) for place in places]
    if not as_json:
        for row, place in zip(rows, places, strict=True):
            moved = "" if place.movement is None else f"{place.movement:+}".replace("+0", "=")
            row["movement"] = "new" if place.new else moved
    columns = ("position", "movement", "name", "final_url", "outcome", "merged")
    print_listing(rows, columns, as_json, "No site works." if sites.exist(db) else _NO_SITES)
