"""aubebot corrections"""

import click

from aubebot.cli._article import login_name
from aubebot.cli._shared import as_cell, json_option, open_database, print_json
from aubebot.common.errors import AubeBotError


@click.command()
@click.option(
    "--handled", type=int, multiple=True, metavar="ID", help="Mark this one as handled instead."
)
@click.option("--all", "with_handled", is_flag=True, help="Show those that were handled too.")
@json_option
def command(handled: tuple[int, ...], with_handled: bool, as_json: bool) -> None:
    """List the published articles whose sources have changed, been erased or been excluded."""
    from aubebot.newsroom.drafts import corrections
    from aubebot.store import corrections as store

    db = open_database()
    for correction_id in handled:
        if not corrections.handle(db, correction_id, login_name()):
            raise AubeBotError(f"Correction {correction_id} is not open. See: aubebot corrections")
        click.echo(f"Correction {correction_id} is handled.")
    if handled:
        return
    corrections.find(db)
    rows = store.listing(db, with_handled)
    if as_json:
        print_json([row._asdict() for row in rows])
        return
    for row in rows:
        done = f" (handled by {row.handled_by})" if row.handled_at else ""
        lines = [f"{row.id}. {row.url}{done}", *(f"   {line}" for line in corrections.told(row))]
        click.echo("\n".join(map(as_cell, lines)) + "\n")
    click.echo("Mark one with --handled ID." if rows else "No corrections.")
