"""aubebot sources"""

import click

from aubebot.cli._shared import json_option, open_database, print_listing


@click.group()
def command() -> None:
    """Keep the list of feeds."""


@command.command()
@click.argument("urls", nargs=-1, required=True, metavar="URL...")
@click.option("--name", help="A name for the source; by default, its feed's title.")
@click.option("--tag", "tags", multiple=True, help="A label to filter by. Repeat for several.")
def add(urls: tuple[str, ...], name: str | None, tags: tuple[str, ...]) -> None:
    """Add feeds by address. Nothing is requested until the next crawl."""
    from aubebot.addresses import typed
    from aubebot.store import sources

    checked = []
    for number, url in enumerate(urls, 1):
        try:
            checked.append(typed(url))
        except ValueError as error:
            shown = f"address {number}" if "@" in url else repr(url[:200])
            raise click.UsageError(f"Nothing was added because of {shown}: {error}.") from None
    db = open_database()
    for url in checked:
        click.echo(f"{'Added' if sources.add(db, url, name, tags) else 'Already there:'} {url}")


@command.command("list")
@json_option
def list_sources(as_json: bool) -> None:
    """Show every source, with its state and last error."""
    from aubebot.store import sources

    rows = [row._asdict() for row in sources.listing(open_database())]
    columns = ("id", "state", "name", "url", "last_error")
    print_listing(rows, columns, as_json, "No sources yet. Add one: aubebot sources add URL")
