"""aubebot desk"""

import os
from importlib.util import find_spec

import click

from aubebot.cli._shared import current_policy, open_database
from aubebot.common.errors import AubeBotError


@click.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on (127.0.0.1).")
@click.option("--port", default=8377, type=click.IntRange(0, 65535), help="8377; 0 takes any.")
@click.option(
    "--allow-host",
    "names",
    multiple=True,
    metavar="NAME",
    help="A name by which editors reach the desk, as through a proxy. Repeat for several.",
)
def command(host: str, port: int, names: tuple[str, ...]) -> None:
    """Serve the editors' desk: stories, drafts, search, source health and the audit.

    With no password, it prints a link with a secret, and serves nothing without it.
    Any address but loopback, and --allow-host, need a password in AUBEBOT_DESK_PASSWORD.
    """
    if not (find_spec("flask") and find_spec("waitress")):
        raise AubeBotError(
            'The desk extra is not installed. In the checkout: pip install ".[desk]"'
        )
    from aubebot.common.config import Config
    from aubebot.newsroom.desk.auth import Auth
    from aubebot.newsroom.desk.server import serve

    try:
        auth = Auth(host, names, os.environ.get("AUBEBOT_DESK_PASSWORD"))
    except AubeBotError as error:
        raise click.UsageError(str(error)) from None
    # A bad policy or database is reported now, not on the first page.
    current_policy()
    open_database().close()
    if not auth.on_loopback:
        click.echo("The desk speaks plain HTTP: put it behind HTTPS or a VPN.", err=True)
    serve(Config.read(), auth, port, lambda url: click.echo(f"The desk is at {url}"))
