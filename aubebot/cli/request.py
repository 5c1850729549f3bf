"""aubebot request"""

import click

from aubebot.cli._shared import as_cell, current_policy, open_database
from aubebot.common.errors import AubeBotError


@click.command()
@click.argument("items", nargs=-1, required=True, metavar="URL_OR_ID...")
def command(items: tuple[str, ...]) -> None:
    """Have the next run read these items' pages, where the promises allow it."""
    from aubebot.store.requested import request

    policy, db = current_policy(), open_database()
    all_granted = True
    for item in items:
        try:
            answers = request(db, policy, item)
        except AubeBotError as error:
            click.echo(error, err=True)
            all_granted = False
            continue
        for answer in answers:
            click.echo(f"Item {answer.item_id}: {as_cell(answer.message)}.")
        all_granted &= any(answer.granted for answer in answers)
    if not all_granted:
        raise SystemExit(1)
