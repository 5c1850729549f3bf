"""aubebot sites"""

from dataclasses import asdict
from typing import BinaryIO

import click

from aubebot.cli._shared import as_cell, current_policy, json_option, open_database, print_listing
from aubebot.common.errors import AubeBotError
from aubebot.policy.model import LANGUAGES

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
    from aubebot.common.url_keys import site_key
    from aubebot.store import site_closures, sites

    db = open_database()
    closed = site_closures.in_force(db)
    names = ("rank", "url", "outcome", "name", "checked_at", "reason")
    rows = []
    for site in sites.listed(db):
        row = {name: getattr(site, name) for name in (*names, "alive", "final_url", "placeholder")}
        row["closed"] = site_key(site.final_url or site.url) in closed
        row["reason"] = site.reason or site.placeholder
        if row["closed"] and not as_json:
            row["outcome"] = "closed"
        rows.append(row)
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
@click.option(
    "--lang", type=click.Choice(LANGUAGES), default="en", help="The language of the html (en)."
)
@json_option
def top(count: int, form: str, lang: str, as_json: bool) -> None:
    """Show the ranking: dead sites dropped, doubles merged, and movement since last week."""
    from aubebot.sites.entries import entries
    from aubebot.sites.ranking import ranking
    from aubebot.store import sites

    db, policy = open_database(), current_policy()
    places = ranking(db, policy)[:count]
    if unchecked := sum(place.checked_at is None for place in places):
        click.echo(f"Not checked yet: {unchecked}. Run: aubebot crawl sites", err=True)
    if failing := sum(place.outcome == "failing" for place in places):
        click.echo(f"Failing, and ranked until their last try: {failing}.", err=True)
    if undecided := sum(entry.awaits_operator for entry in entries(db)):
        click.echo(f"Held out: {undecided}. See: aubebot sites held", err=True)
    if form == "html" and not as_json:
        from aubebot.sites.top import top_page

        icons = sites.icons(db, [place.url for place in places])
        click.echo(top_page(places, icons, policy, lang).encode(), nl=False)
        return
    as_json = as_json or form == "json"
    rows = [asdict(place) for place in places]
    if not as_json:
        for row, place in zip(rows, places, strict=True):
            moved = "" if place.movement is None else f"{place.movement:+}".replace("+0", "=")
            row["movement"] = "new" if place.new else moved
    columns = ("position", "movement", "name", "final_url", "outcome", "merged")
    print_listing(rows, columns, as_json, "No site works." if sites.exist(db) else _NO_SITES)


@command.command()
@json_option
def held(as_json: bool) -> None:
    """Show the entries that are held out of the ranking, and why."""
    from aubebot.sites.entries import entries

    rows = [
        {"rank": entry.sites[0].rank, "url": entry.face.url, "reason": entry.held_out}
        for entry in entries(open_database())
        if entry.held_out
    ]
    print_listing(rows, ("rank", "url", "reason"), as_json, "No entry is held out.")


@command.command()
@click.argument("site")
def keep(site: str) -> None:
    """Rank SITE, whatever its checks find."""
    from aubebot.sites.choices import choose

    click.echo(f"{choose(open_database(), site, shown=True).key} is kept in the ranking.")


@command.command()
@click.argument("site")
def hide(site: str) -> None:
    """Leave SITE out of the ranking, with the domains that lead to it."""
    from aubebot.sites.choices import choose

    click.echo(f"{choose(open_database(), site, shown=False).key} is hidden.")


@command.command()
@click.argument("site")
@click.argument("name")
def rename(site: str, name: str) -> None:
    """Show SITE as NAME."""
    from aubebot.reading.text import one_line
    from aubebot.sites.choices import choose

    if not (name := one_line(name)):
        raise click.UsageError("NAME is empty. To undo a name: aubebot sites reset SITE")
    entry = choose(open_database(), site, name=name)
    click.echo(f"{entry.key} is now called {name}.")
    if entry.held_out:
        click.echo(f"It is held out. To rank it: aubebot sites keep {entry.key}")


@command.command()
@click.argument("site")
@click.argument("into")
def merge(site: str, into: str) -> None:
    """Count SITE and INTO as one entry, with the name of INTO and the better of their ranks."""
    from aubebot.sites import choices

    part, whole = choices.merge(open_database(), site, into)
    click.echo(f"{part.key} now counts as {whole.key}.")


@command.command()
@click.argument("site")
def reset(site: str) -> None:
    """Undo keep, hide, rename and merge for SITE."""
    from aubebot.sites import choices

    if not choices.reset(open_database(), site):
        raise AubeBotError(f"Nothing was chosen for {site}. See: aubebot sites choices")
    click.echo(f"{site} goes by its checks again.")


@command.command("choices")
@json_option
def list_choices(as_json: bool) -> None:
    """Show what has been kept, hidden, renamed or merged."""
    from aubebot.store import site_choices

    chosen = site_choices.by_site(open_database())
    rows = [{"site": site, **choice._asdict()} for site, choice in chosen.items()]
    print_listing(rows, ("site", *site_choices.Choice._fields), as_json, "Nothing was chosen.")


@command.command()
@click.argument("site")
def reopen(site: str) -> None:
    """Let the robot ask SITE again, after it refused."""
    from aubebot.sites import choices

    if not (reopened := choices.reopen(open_database(), current_policy(), site)):
        raise AubeBotError(f"{site} is not closed. See: aubebot sites list")
    click.echo(f"Reopened {', '.join(reopened)}. It is asked again when its next check is due.")
