"""Notification addresses, as `watch` and `notify` take, show and test them: never in full."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from aubebot.cli._shared import as_cell, current_policy

if TYPE_CHECKING:
    from aubebot.store.notifications import Receiver


def checked(context: click.Context, option: click.Parameter, urls: Sequence[str]) -> list[str]:
    urls = [url.strip() for url in urls]
    for number, url in enumerate(urls, 1):
        from aubebot.newsroom.watches.channel import Channel, NotSent

        try:
            Channel(url)
        except NotSent:
            raise click.BadParameter(
                f"Apprise cannot use address {number}. Write it as in "
                "mailtos://USER:PASSWORD@SERVER?to=desk@paper.example or ntfys://TOPIC."
            ) from None
    return urls


def send_test(receivers: Sequence["Receiver"], subject: str, body: str) -> None:
    """Exits 1 unless every receiver accepts it."""
    from aubebot.newsroom.watches.channel import Channel, NotSent
    from aubebot.newsroom.watches.messages import Message

    sender, failed = current_policy().token, False
    for receiver in receivers:
        try:
            Channel(receiver.url, sender).send(Message(subject, body))
            click.echo(as_cell(f"Sent to {receiver.label}."))
        except NotSent as error:
            click.echo(as_cell(f"Not sent to {receiver.label}: {error}."), err=True)
            failed = True
    if failed:
        raise SystemExit(1)
