"""aubebot why"""

from dataclasses import asdict

import click

from aubebot.cli._shared import as_cell, current_policy, json_option, open_database, print_json


@click.command()
@click.argument("url")
@json_option
def command(url: str, as_json: bool) -> None:
    """Tell the story of a source or an article, by its address or an item's id.

    Exits 1 if the robot has never met it.
    """
    from aubebot.common import words
    from aubebot.common.addresses import typed
    from aubebot.reports import why

    url = url.strip()
    if url.isascii() and url.isdecimal():
        account = why.of_item(open_database(), current_policy(), int(url[:30]))
        if not account:
            raise click.ClickException(f"There is no item {url}.")
        accounts = [account]
    else:
        try:
            typed(url)
        except ValueError as error:
            raise click.BadParameter(f"{error}.", param_hint="URL") from None
        accounts = why.why(open_database(), current_policy(), url)
    if as_json:
        print_json([asdict(account) for account in accounts])
    for number, account in enumerate([] if as_json else accounts):
        lines = [""] if number else []
        if account.id:
            noun = "Source" if account.kind == "source" else "Item"
            lines.append(f"{noun} {account.id} ({account.state}): {account.title or 'untitled'}")
        lines += [account.url or "(no address)", account.verdict]
        width = len(words.moment(0))
        for event in account.events:
            lines.append(f"  {words.moment(event.at) if event.at else 'now':{width}}  {event.text}")
        click.echo("\n".join(map(as_cell, lines)))
    if not any(event.at for account in accounts for event in account.events):
        raise SystemExit(1)
