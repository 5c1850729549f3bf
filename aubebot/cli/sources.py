"""aubebot sources"""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from aubebot.cli._shared import as_cell, current_policy, json_option, open_database, print_listing
from aubebot.common.errors import AubeBotError

if TYPE_CHECKING:
    from aubebot.store.database import Database
    from aubebot.store.sources import Addition

_LONGEST_LIST = 32 * 1024 * 1024
_MOST_PROBLEMS_SHOWN = 20

tag_option = click.option("--tag", "tags", multiple=True, help="A label. Repeat for several.")
which_argument = click.argument("which", nargs=-1, required=True, metavar="ID_URL_OR_NAME...")


@click.group()
def command() -> None:
    """Keep the list of feeds."""


@command.command()
@click.argument("urls", nargs=-1, required=True, metavar="URL...")
@click.option("--name", help="A name for the source; by default, its feed's title.")
@tag_option
def add(urls: tuple[str, ...], name: str | None, tags: tuple[str, ...]) -> None:
    """Add feeds, or home pages that advertise one. Nothing is requested until the next crawl."""
    from aubebot.common.addresses import typed
    from aubebot.reading.lists.source_list import tidy
    from aubebot.store import sources

    feeds = []
    for number, url in enumerate(urls, 1):
        try:
            feeds.append(tidy(typed(url), name, tags))
        except ValueError as error:
            shown = f"address {number}" if "@" in url else repr(url[:200])
            raise click.UsageError(f"Nothing was added because of {shown}: {error}.") from None
    said = {"added": "Added", "updated": "Updated", "unchanged": "Already there:"}
    results = sources.add_all(open_database(), feeds, rename=True)
    for result in results:
        click.echo(f"{said[result.change]} {result.url}")
    _mention_idle(results)
    if any("sitemap" in result.url.lower() for result in results) and not current_policy().sitemaps:
        click.echo("A sitemap is read only under a policy with sitemaps = true.", err=True)


@command.command("import")
@click.argument("file", type=click.File("rb"))
@tag_option
@click.option("--skip-bad", is_flag=True, help="Import the good lines even if others are not.")
@click.option("--encoding", help="Such as cp1250, should the names come out wrong without it.")
def import_list(
    file: BinaryIO, tags: tuple[str, ...], skip_bad: bool, encoding: str | None
) -> None:
    """Add the feeds of an OPML file, a CSV file or a list of addresses (- is standard input)."""
    from aubebot.reading.lists.source_list import read_source_list, tidy
    from aubebot.store import sources

    refusal = f"Nothing was imported from {click.format_filename(file.name)}"
    if len(data := file.read(_LONGEST_LIST + 1)) > _LONGEST_LIST:
        raise AubeBotError(f"{refusal}: it is larger than {_LONGEST_LIST >> 20} MiB.")
    try:
        found = read_source_list(data, encoding)
    except AubeBotError as error:
        raise AubeBotError(f"{refusal}: {as_cell(error)}.") from None
    if found.problems and not skip_bad:
        shown = found.problems[:_MOST_PROBLEMS_SHOWN]
        if more := len(found.problems) - len(shown):
            shown.append(f"and {more} more")
        advice = "Correct these lines, or leave them out with --skip-bad"
        raise AubeBotError("\n  ".join([f"{refusal}. {advice}:", *shown]))
    for line in found.titles:
        click.echo(f"Skipped line {line}: taken for a title.", err=True)
    for problem in found.problems:
        click.echo(f"Skipped {problem}", err=True)
    feeds = [tidy(f.url, f.name, (*f.tags, *tags)) for f in found.feeds] if tags else found.feeds
    results = sources.add_all(open_database(), feeds)
    counts = Counter(result.change for result in results)
    click.echo(
        f"Sources: {counts['added']} added, {counts['updated']} updated, "
        f"{counts['unchanged']} already there."
    )
    _mention_idle(results)


@command.command()
@click.argument("file", type=click.File("wb", lazy=True), default="-")
def export(file: BinaryIO) -> None:
    """Write the sources as OPML, to FILE or standard output."""
    from aubebot.reading.lists import opml
    from aubebot.store import sources

    rows = sources.listing(open_database())
    document = opml.write(opml.Listed(row.url, row.name, row.tags) for row in rows)
    file.write(document)


@command.command("list")
@json_option
def list_sources(as_json: bool) -> None:
    """Show every source, with its state and last error."""
    from aubebot.store import sources

    rows = [row._asdict() for row in sources.listing(open_database())]
    columns = ("id", "state", "name", "url", "tags", "last_error")
    print_listing(rows, columns, as_json, "No sources yet. Add one: aubebot sources add URL")


@command.command()
@click.argument("which", metavar="ID_URL_OR_NAME")
@click.option("--url", help="Its new address. Its items stay, and so does any pause or closure.")
@click.option("--name", help="Its new name.")
@tag_option
@click.option("--untag", "untags", multiple=True, help="A label to take off. Repeat for several.")
@click.option("--skip", multiple=True, metavar="TEXT", help="Leave out the entries that have it.")
@click.option("--only", multiple=True, metavar="TEXT", help="Take only the entries that have it.")
def edit(
    which: str,
    url: str | None,
    name: str | None,
    tags: tuple[str, ...],
    untags: tuple[str, ...],
    skip: tuple[str, ...],
    only: tuple[str, ...],
) -> None:
    """Change a source's address, name or tags, or which of its entries are taken.

    --skip and --only look in titles, categories and authors, whatever the case and accents. Each
    can be repeated, and adds to the texts given before. --skip "" and --only "" clear those.
    """
    from aubebot.common.addresses import typed
    from aubebot.reading.lists.source_list import tidy
    from aubebot.store import source_edits, sources

    if url is None and name is None and not (tags or untags or skip or only):
        raise click.UsageError("Say what to change: --url, --name, --tag, --untag, --skip, --only.")
    db = open_database()
    source = sources.one_named(db, which)
    try:
        new = tidy(source.url if url is None else typed(url), name, tags)
    except ValueError as error:
        raise click.UsageError(f"Nothing was changed because of --url: {error}.") from None
    with db.transaction():
        if url is not None:
            source_edits.readdress(db, source.id, new.url)
        if name is not None:
            source_edits.rename(db, source.id, new.name)
        source_edits.retag(db, source.id, new.tags, [tag.strip() for tag in untags])
        if skip or only:
            texts = _added_to(source.skip_texts, skip), _added_to(source.only_texts, only)
            source_edits.refilter(db, source.id, *texts)
    click.echo(f"Updated {new.url}")
    if skip or only:
        _show_filter(sources.one_named(db, str(source.id)))
    _mention_idle([sources.Addition(new.url, "updated", source.state)])


@command.command()
@which_argument
def pause(which: tuple[str, ...]) -> None:
    """Stop reading sources, and their waiting pages, until they are resumed."""
    from aubebot.store import sources

    db = open_database()
    for source in _chosen(db, which):
        sources.pause(db, source.id)
        said = "Paused" if source.state == "active" else f"Already {source.state}:"
        click.echo(f"{said} {source.url}")


@command.command()
@which_argument
def resume(which: tuple[str, ...]) -> None:
    """Read paused or closed sources again, and end the back-off of failing ones."""
    from aubebot.store import sources

    db = open_database()
    for source in _chosen(db, which):
        sources.resume(db, source.id)
        click.echo(f"Resumed {source.url}")


@command.command()
@which_argument
@click.option("--delete-items", is_flag=True, help="Delete their items too, for good.")
def remove(which: tuple[str, ...], delete_items: bool) -> None:
    """Take sources off the list. Their items are kept."""
    from aubebot.store import sources

    db = open_database()
    for source in _chosen(db, which, removed_too=delete_items):
        count = sources.remove(db, source.id, delete_items)
        click.echo(f"Removed {source.url}. Items {'deleted' if delete_items else 'kept'}: {count}.")


def _chosen(db: "Database", which: Sequence[str], removed_too: bool = False) -> list[Any]:
    """One source for each word, or an error before anything has changed."""
    from aubebot.store import sources

    found = [sources.one_named(db, text, removed_too) for text in which]
    return list({row.id: row for row in found}.values())


def _added_to(present: Sequence[str], given: Sequence[str]) -> list[str]:
    is_cleared = any(not text.strip() for text in given)
    return [*([] if is_cleared else present), *given]


def _show_filter(source: Any) -> None:
    from aubebot.reading.feeds.entry_filter import EntryFilter

    told = EntryFilter(source.skip_texts, source.only_texts).in_words()
    click.echo(f"From its next read, it takes {told}.")


def _mention_idle(results: Sequence["Addition"]) -> None:
    for result in results:
        if result.state != "active":
            click.echo(f"Still {result.state} (aubebot sources resume reopens it): {result.url}")
