"""aubebot db"""

import ipaddress
import os
import shlex
import signal
import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import click

from aubebot.cli._shared import json_option, open_database, print_listing
from aubebot.common.errors import AubeBotError, LineBusy

if TYPE_CHECKING:
    from aubebot.store.admin.cluster import Cluster, Endpoint
    from aubebot.store.database import Database

# Clear of the system's own PostgreSQL, and of the ports that outgoing connections take.
_PORTS = range(15432, 15532)
_LINE_WAIT_SECONDS = 3600


@click.group()
def command() -> None:
    """Reach and look after the database."""


@command.command()
def url() -> None:
    """Print the database's URL, without its password. The private one is started if need be."""
    from aubebot.common.config import Config
    from aubebot.store.database import client_access

    open_database()
    click.echo(client_access(Config.read())[0])


@command.command(context_settings={"ignore_unknown_options": True})
@click.argument("psql_options", nargs=-1, type=click.UNPROCESSED)
def shell(psql_options: tuple[str, ...]) -> None:
    """Open psql on the database, as in: aubebot db shell -c 'TABLE sources'"""
    from aubebot.common.config import Config
    from aubebot.store.admin import binaries
    from aubebot.store.database import client_access

    open_database().close()
    address, environment = client_access(Config.read())
    psql = binaries.find("psql")
    os.execve(psql, [str(psql), "--dbname", address, *psql_options], environment)


@command.command()
def stop() -> None:
    """Stop the private database. The next command that needs it starts it again."""
    click.echo("Stopped." if _private_cluster("stop").stop() else "It was not running.")


@command.command()
@click.argument("file", type=click.Path(path_type=Path), default=".")
def backup(file: Path) -> None:
    """Save everything to FILE, or to a dated file if that is a folder. A crawl can go on."""
    from aubebot.common.config import Config
    from aubebot.store.admin import backup
    from aubebot.store.database import connect

    if str(file) == "-":
        raise click.UsageError("Name a file or a folder: a pipe could end with half a backup.")
    if file.is_dir():
        file /= f"aubebot-{datetime.now():%Y%m%d-%H%M%S}.dump"
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the draft is removed
    config = Config.read()
    # Not migrated: a backup made before an upgrade must suit the release that it leaves.
    with connect(config, migrate=False) as db:
        backup.save(db, config, file)
    click.echo(f"Saved {click.format_filename(file)} ({file.stat().st_size / 1e6:.1f} MB).")


@command.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--replace",
    is_flag=True,
    help="Discard what it holds, but not what is promised.",
)
def restore(file: Path, replace: bool) -> None:
    """Load a backup into an empty database: all of it, or nothing."""
    from aubebot.common.config import Config
    from aubebot.store.admin import backup, editors
    from aubebot.store.database import connect

    config = Config.read()
    with connect(config, "aubebot db restore", migrate=False) as db:
        backup.restore(db, file, replace)
        click.echo(f"Restored {click.format_filename(file)}.")
        try:
            editors.reinstate(db)
        except AubeBotError as error:
            raise AubeBotError(f"The editors' logins were not restored. {error}") from None
        if names := [row.name for row in editors.listing(db)]:
            click.echo(f"Editors: {', '.join(names)}.")
            if not config.database_url and not _private_cluster("change").endpoint:
                click.echo("To let them connect: aubebot db listen")


@command.command()
@click.argument("name")
@click.option("--revoke", is_flag=True, help="End the login and its open sessions.")
def editor(name: str, revoke: bool) -> None:
    """Give an editor a read-only login, or a new password, and print how to connect.

    For the first editor, the private database begins to listen on 127.0.0.1.
    """
    from aubebot.common.config import Config
    from aubebot.store.admin import editors

    db = open_database()
    if revoke:
        editors.revoke(db, name)
        click.echo(f"Revoked {name}.")
        return
    password, database = editors.grant(db, name), db.info.dbname
    host, port = db.info.host, db.info.port
    if not Config.read().database_url:
        cluster = _private_cluster("change")
        host, port = endpoint = cluster.endpoint or _free_endpoint(cluster, "127.0.0.1", None)
        if not cluster.listens_on(endpoint):
            _restart(db, cluster, _free_endpoint(cluster, host, port))
    if host.startswith("/") or host in ("0.0.0.0", "::"):
        host = "localhost"
    place = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    address = f"postgresql://{quote(name, '')}@{place}/{quote(database, '')}"
    click.echo(
        f"{name} can read the database and change nothing. The password is shown only now.\n\n"
        f"  host      {host}\n  port      {port}\n  database  {database}\n"
        f"  user      {name}\n  password  {password}\n\n"
        f"Give these to a SQL client, or run: psql {shlex.quote(address)}"
    )
    if host in ("localhost", "127.0.0.1", "::1"):
        click.echo(f"From another machine, first: ssh -N -L {port}:{place} ACCOUNT@THIS_MACHINE")


@command.command("editors")
@json_option
def list_editors(as_json: bool) -> None:
    """Show the editors' logins."""
    from aubebot.store.admin import editors

    rows = [row._asdict() for row in editors.listing(open_database())]
    print_listing(
        rows, ("name", "added_at"), as_json, "No editors. Add one: aubebot db editor NAME"
    )


@command.command()
@click.argument("address", type=ipaddress.ip_address, default="127.0.0.1")
@click.option("--port", type=click.IntRange(1024, 65535), help=f"By default, from {_PORTS[0]} up.")
@click.option("--off", is_flag=True, help="Stop listening on TCP.")
def listen(address: ipaddress.IPv4Address, port: int | None, off: bool) -> None:
    """Let editors reach the private database at an IP address of this machine (127.0.0.1)."""
    cluster = _private_cluster("change")
    db = open_database()
    if off:
        if cluster.endpoint:
            _restart(db, cluster, None)
        click.echo("Not listening on TCP.")
        return
    endpoint = _free_endpoint(cluster, str(address), port)
    if not cluster.listens_on(endpoint):
        _restart(db, cluster, endpoint)
    if not cluster.listens_on(endpoint):
        raise AubeBotError(f"Port {endpoint.port} is not free. Choose another with --port.")
    click.echo(f"Listening for editors on {endpoint.address}, port {endpoint.port}.")
    if not address.is_loopback:
        click.echo("Rows travel unencrypted: keep this address inside a VPN or private network.")


def _private_cluster(purpose: str) -> "Cluster":
    from aubebot.common.config import Config
    from aubebot.store.admin.cluster import Cluster

    config = Config.read()
    if config.database_url:
        raise AubeBotError(f"AUBEBOT_DATABASE_URL is set: that server is not ours to {purpose}.")
    return Cluster(config.home)


def _free_endpoint(cluster: "Cluster", address: str, port: int | None) -> "Endpoint":
    """On the port asked for, else the one that editors know, else the first that is free."""
    from aubebot.store.admin.cluster import Endpoint

    known = cluster.endpoint
    port = port or (known.port if known else None)
    if known and known.port == port and cluster.listens_on(known):
        if obstacle := Endpoint(address, 0).obstacle():
            raise AubeBotError(f"Cannot listen on {address}: {obstacle}.")
        return Endpoint(address, known.port)
    for candidate in [port] if port else _PORTS:
        if not (obstacle := Endpoint(address, candidate).obstacle()):
            return Endpoint(address, candidate)
    raise AubeBotError(
        f"Cannot listen on {address}, port {candidate}: {obstacle}. See: aubebot db listen --help"
    )


def _restart(db: "Database", cluster: "Cluster", endpoint: "Endpoint | None") -> None:
    """Take the line first, so that the restart cuts no run short."""
    from aubebot.store import runs

    try:
        runs.take_line(db)
    except LineBusy as busy:
        click.echo(f"{busy} Waiting for it, to restart the database.", err=True)
        runs.take_line(db, _LINE_WAIT_SECONDS)
    cluster.listen(endpoint)
