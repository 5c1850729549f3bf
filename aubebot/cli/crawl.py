"""aubebot crawl"""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import NoReturn

import click


def run_spider(spider: str, options: Sequence[str] = ()) -> NoReturn:
    """Become `scrapy crawl`, wherever we are."""
    from scrapy.cmdline import execute
    from scrapy.settings import Settings

    settings = Settings()
    settings.setmodule("aubebot.settings", priority="project")
    if spider.isalpha() and find_spec(module := f"aubebot.spiders.{spider}"):
        settings.set("SPIDER_MODULES", [module], priority="project")  # the others cost start-up
    execute(["scrapy", "crawl", spider, *options], settings)
    raise AssertionError("Scrapy exits by itself")


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--quiet", is_flag=True, help="Say nothing unless something is wrong, for cron.")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[SPIDER] [SCRAPY OPTIONS]")
def command(quiet: bool, arguments: tuple[str, ...]) -> None:
    """Run one cycle: `scrapy crawl feeds`, from any folder."""
    named = bool(arguments) and not arguments[0].startswith("-")
    spider, *options = arguments if named else ("feeds", *arguments)
    run_spider(spider, [*options, "--loglevel=WARNING"] if quiet else options)
