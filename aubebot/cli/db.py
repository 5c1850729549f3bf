"""aubebot db"""

import os

import click

from aubebot.cli._shared import open_database


@click.group()
def command() -> None:
    """Reach and look after the database."""


@command.command()
def url() -> None:
    """Print the database's URL, without its password. The private one is started if need be."""
    from aubebot.config import Config
    from aubebot.store.database import client_access

    open_database()
    click.echo(client_access(Config.read())[0])


@command.command(context_settings={"ignore_unknown_options": True})
@click.argument("psql_options", nargs=-1, type=click.UNPROCESSED)
def shell(psql_options: tuple[str, ...]) -> None:
    """Open psql on the database, as in: aubebot db shell -c 'TABLE sources'"""
    from aubebot.config import Config
    from aubebot.store import binaries
    from aubebot.store.database import client_access

    open_database().close()
    address, environment = client_access(Config.read())
    psql = binaries.find("psql")
    os.execve(psql, [str(psql), "--dbname", address, *psql_options], environment)


@command.command()
def stop() -> None:
    """Stop the private database. The next command that needs it starts it again."""
    from aubebot.config import Config
    from aubebot.store.cluster import Cluster

    config = Config.read()
    if config.database_url:
        raise click.ClickException("AUBEBOT_DATABASE_URL is set: that server is not ours to stop.")
    click.echo("Stopped." if Cluster(config.home).stop() else "It was not running.")
