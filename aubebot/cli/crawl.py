"""aubebot crawl"""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import NoReturn

import click


def run_spider(spider: str, options: Sequence[str] = ()) -> NoReturn:
    """`scrapy crawl` from any folder, without the cost of loading other commands and spiders."""
    from scrapy.cmdline import ScrapyArgumentParser
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.exceptions import UsageError
    from scrapy.settings import Settings

    from aubebot.commands.crawl import Command

    crawl, parser = Command(), ScrapyArgumentParser("aubebot crawl")
    crawl.settings = settings = Settings()
    settings.setmodule("aubebot.settings", priority="project")
    if spider.isalpha() and find_spec(module := f"aubebot.spiders.{spider}"):
        settings.set("SPIDER_MODULES", [module], priority="project")
    crawl.add_options(parser)
    given, others = parser.parse_known_args([spider, *options])
    try:
        crawl.process_options(others, given)
        crawl.crawler_process = AsyncCrawlerProcess(settings)
        crawl.run(others, given)
    except UsageError as error:
        raise click.UsageError(str(error)) from None
    raise SystemExit(crawl.exitcode)


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--quiet", is_flag=True, help="Say nothing unless something is wrong, for cron.")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[SPIDER] [SCRAPY OPTIONS]")
def command(quiet: bool, arguments: tuple[str, ...]) -> None:
    """Run one cycle: `scrapy crawl feeds`, from any folder."""
    named = bool(arguments) and not arguments[0].startswith("-")
    spider, *options = arguments if named else ("feeds", *arguments)
    run_spider(spider, [*options, "--loglevel=WARNING"] if quiet else options)
