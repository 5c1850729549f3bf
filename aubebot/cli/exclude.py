"""aubebot exclude"""

import sys

import click

from aubebot.cli._shared import json_option, open_database, print_listing


@click.command()
@click.argument("what", required=False, metavar="[DOMAIN | IP | ARTICLE]")
@click.option("--reason", help="Why, for the record.")
@click.option("--erase", is_flag=True, help="Also remove the stored text and summaries.")
@click.option("--yes", is_flag=True, help="Erase without asking at a terminal.")
@click.option("--undo", is_flag=True, help="Lift the exclusion.")
@click.option("--list", "show", is_flag=True, help="Show the exclusions in force.")
@json_option
def command(
    what: str | None,
    reason: str | None,
    erase: bool,
    yes: bool,
    undo: bool,
    show: bool,
    as_json: bool,
) -> None:
    """Leave a domain, an IP address or one article alone, from this instant."""
    from aubebot.common.exclusions import parse_target
    from aubebot.store import exclusions

    if what is None and not (erase or undo or reason):
        rows = [row._asdict() for row in exclusions.listing(open_database())]
        print_listing(rows, ("target", "kind", "added_at", "reason"), as_json, "No exclusions.")
        return
    if what is None or show or (undo and erase):
        raise click.UsageError("Name one thing to exclude or to --undo, or give --list alone.")
    try:
        kind, target = parse_target(what)
    except ValueError as error:
        raise click.UsageError(f"Nothing was changed: {error}.") from None
    db = open_database()
    if undo:
        if not exclusions.lift(db, target):
            raise click.ClickException(f"{target} is not excluded. See: aubebot exclude --list")
        click.echo(f"{target} is no longer excluded.")
        return
    done = "Excluded" if exclusions.add(db, kind, target, reason) else "Already excluded:"
    click.echo(f"{done} {target}{' and its subdomains' if kind == 'domain' else ''}.")
    if erase:
        from aubebot.newsroom.drafts import corrections

        item_ids = exclusions.covered_items(db, kind, target)
        click.echo(f"Items whose text and summary are to be erased: {len(item_ids)}.")
        if item_ids and sys.stdin.isatty() and not yes:
            click.confirm("This cannot be undone. Erase them?", abort=True)
        exclusions.erase(db, item_ids)
        click.echo("Erased. Their titles and links stay.")
        if articles := corrections.articles_citing(db, target, item_ids):
            click.echo("Our published articles that cite them:")
            click.echo("\n".join(f"  {url}" for url in articles))
