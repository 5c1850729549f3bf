"""aubebot crawl"""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from typing import NoReturn

import click


def run_spider(spider: str, options: Sequence[str] = ()) -> NoReturn:
    """`scrapy crawl` from any folder, without the cost of loading other commands and spiders."""
    from scrapy.exceptions import UsageError
    from scrapy.utils.project import get_project_settings

    from aubebot.commands.crawl import Command
    from aubebot.line.scrapy_internals import run_command

    # Set here, so that no scrapy.cfg in the working folder is read.
    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "aubebot.settings")
    try:
        settings = get_project_settings()
    except ImportError as error:
        raise click.ClickException(f"SCRAPY_SETTINGS_MODULE cannot be loaded: {error}") from None
    is_ours = spider.isalpha() and find_spec(module := f"aubebot.spiders.{spider}")
    if is_ours and settings.getlist("SPIDER_MODULES") == ["aubebot.spiders"]:
        settings.set("SPIDER_MODULES", [module], priority="project")
    try:
        raise SystemExit(run_command(Command(), settings, [spider, *options]))
    except UsageError as error:
        raise click.UsageError(str(error)) from None


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--quiet", is_flag=True, help="Say nothing unless something is wrong, for cron.")
@click.option("--source", metavar="ID_URL_OR_NAME", help="Read only this source.")
@click.option("--tag", help="Read only the sources that have this tag.")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[SPIDER] [SCRAPY OPTIONS]")
def command(quiet: bool, arguments: tuple[str, ...], **chosen: str | None) -> None:
    """Run one cycle: `scrapy crawl feeds`, from any folder."""
    named = bool(arguments) and not arguments[0].startswith("-")
    spider, *options = arguments if named else ("feeds", *arguments)
    options += [f"-a{name}={value}" for name, value in chosen.items() if value is not None]
    run_spider(spider, [*options, "--loglevel=WARNING"] if quiet else options)
