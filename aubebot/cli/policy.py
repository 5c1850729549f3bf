"""aubebot policy"""

import json
import math
import time
from dataclasses import asdict

import click

from aubebot.cli._shared import current_policy, json_option, print_json
from aubebot.policy.model import LANGUAGES

_YEAR = 365 * 86400


@click.group()
def command() -> None:
    """Show the policy in force, and write what the robot publishes about itself."""


@command.command()
@json_option
def show(as_json: bool) -> None:
    """Print every value in force, as a policy file that extends nothing."""
    policy = current_policy()
    if as_json:
        print_json(policy.as_json())
        return
    for name, value in asdict(policy).items():
        text = "inf" if value == math.inf else json.dumps(value, ensure_ascii=False)
        click.echo(f"{name} = {text}")


@command.command()
@click.option("--lang", type=click.Choice(LANGUAGES), default="en", show_default=True)
@click.option(
    "--format", "form", type=click.Choice(["html", "md"]), default="html", show_default=True
)
def page(lang: str, form: str) -> None:
    """Write the robot's public page, to publish at the policy's info_url."""
    from aubebot.reports.public_pages.robot import robot_page

    policy = current_policy()
    if policy.info_url not in policy.user_agent:
        click.echo(f"Note: user_agent does not lead to info_url ({policy.info_url}).", err=True)
    if not policy.has_contact:
        click.echo(
            "Note: the page gives no way to reach you, since `contact` is its own address. "
            "Set `contact` to an e-mail address or to the address of a form.",
            err=True,
        )
    if "ranges-published" in policy.pledges and not policy.addresses:
        click.echo("Note: the page pledges its address ranges. Set `addresses`.", err=True)
    click.echo(robot_page(policy, lang, form).encode(), nl=False)


@command.command()
@click.option("--headers", is_flag=True, help="Print the headers to serve it with, valid a year.")
def keys(headers: bool) -> None:
    """Write the public key directory of signed requests. The key is made on first use."""
    from aubebot.common.config import Config
    from aubebot.line.bot_auth import DIRECTORY_TYPE, Signer

    policy = current_policy()
    signer = Signer.of(Config.read().home, policy)
    if headers:
        for name, value in signer.directory_headers(time.time(), time.time() + _YEAR).items():
            click.echo(f"{name}: {value}")
        return
    click.echo(signer.directory(), nl=False)  # the headers sign these very bytes
    then = "" if policy.sign_requests else " Then set sign_requests = true."
    click.echo(f"\nServe it at {policy.key_directory} as {DIRECTORY_TYPE}.{then}", err=True)
