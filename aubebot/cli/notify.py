"""aubebot notify"""

import click

from aubebot.cli import _addresses
from aubebot.cli._shared import current_policy, json_option, open_database, print_listing
from aubebot.common.errors import AubeBotError


@click.group()
def command() -> None:
    """Have the problems that `status` shows sent to the operator, once each."""


@command.command("set")
@click.argument("urls", nargs=-1, required=True, metavar="URL...", callback=_addresses.checked)
def set_addresses(urls: list[str]) -> None:
    """Make these Apprise addresses the operator's, in place of any others."""
    from aubebot.store import notifications

    notifications.set_addresses(open_database(), None, urls)
    click.echo("Saved. Check with: aubebot notify test")


@command.command()
def off() -> None:
    """Forget the operator's addresses. Those of the watches stay."""
    from aubebot.store import notifications

    notifications.set_addresses(open_database(), None, [])
    click.echo("The operator will not be notified.")


@command.command("list")
@json_option
def list_addresses(as_json: bool) -> None:
    """Show how each address is doing, the watches' included, without its secrets."""
    from aubebot.store import notifications

    columns = ("id", "scheme", "watch", "waiting", "failing_since", "last_error")
    receivers = sorted(notifications.receivers(open_database()), key=lambda one: one.id)
    rows = [{name: getattr(receiver, name) for name in columns} for receiver in receivers]
    print_listing(rows, columns, as_json, "No addresses. See: aubebot notify set --help")


@command.command()
def test() -> None:
    """Send the operator a test message."""
    from aubebot.store import notifications

    if not (receivers := notifications.receivers_of(open_database(), None)):
        raise AubeBotError("The operator has no address. See: aubebot notify set --help")
    subject = f"{current_policy().token}: test"
    _addresses.send_test(receivers, subject, "This is a test. Problems will be sent here.")


@command.command()
def send() -> None:
    """Send what is due, as a run does when it ends. Exits 1 if a receiver failed."""
    from aubebot.newsroom.watches.delivery import deliver

    if deliver(open_database(), current_policy()):
        raise SystemExit(1)
