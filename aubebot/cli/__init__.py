"""The `aubebot` command. Each module here with a `command` is the subcommand of that name.

They import what is heavy inside their functions, so that `--help` stays quick.
"""

import gc
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from aubebot.common.errors import AubeBotError

# These work whatever the state of the policy file, or choose and report on it themselves.
_WITHOUT_POLICY = ("capture", "crawl", "db", "policy", "verify")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(m.name for m in pkgutil.iter_modules(__path__) if not m.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        gc.set_threshold(100_000)  # collecting garbage was a quarter of the time of the imports
        try:
            return super().invoke(ctx)
        except AubeBotError as error:
            raise click.ClickException(str(error)) from None
        except Exception as error:
            if "psycopg" not in sys.modules or not isinstance(error, sys.modules["psycopg"].Error):
                raise
            from aubebot.store.database import explain

            raise click.ClickException(f"The database failed: {explain(error)}") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="aubebot")
@click.pass_context
def main(context: click.Context) -> None:
    """A polite news collector: publishers' feeds into PostgreSQL, under one policy."""
    from aubebot.cli._shared import current_policy
    from aubebot.common.moments import use_timezone

    try:
        use_timezone(current_policy().timezone)
    except AubeBotError:
        if context.invoked_subcommand not in _WITHOUT_POLICY:
            raise
