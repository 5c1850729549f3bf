"""aubebot capture"""

import click

from aubebot.cli.crawl import run_spider
from aubebot.common.errors import AubeBotError


@click.command()
@click.argument("urls", nargs=-1, metavar="[URL... | JOB.toml]")
@click.option("--out", metavar="FILE.wacz", help="The package to write. It must not exist.")
@click.option("--job", metavar="FILE", help="A job file. Options override its keys.")
@click.option("--client", help="Who the package is for.")
@click.option("--matter", help="The case or its reference.")
@click.option("--operator", help="Who runs the capture.  [default: the policy's operator]")
@click.option("--region", help="Where the capture is made from.")
@click.option("--depth", metavar="N", help="Follow links on the same site this far.")
@click.option("--max-pages", metavar="N", help="The page limit, which a depth needs.")
@click.option("--follow", metavar="PATTERN", multiple=True, help="Only such links, as /orders/*.")
@click.option("--wait-seconds", "--wait", metavar="N", help="Give each page at least this long.")
@click.option("--page-seconds", metavar="N", help="Give each page this long at most.")
@click.option("--browser-language", metavar="TAG", help="Such as pt-BR.  [default: en-US]")
@click.option("--timezone", metavar="NAME", help="Of the browser.  [default: UTC]")
@click.option("--screen", metavar="desktop|phone", help="[default: desktop]")
@click.option("--graphql-queries", is_flag=True, help="Let pages POST queries, never mutations.")
@click.option("--language", "--lang", metavar="en|pt", help="Of the report.  [default: en]")
@click.option("--print-key", is_flag=True, help="Print the public key that verifies packages.")
def command(
    urls: tuple[str, ...],
    follow: tuple[str, ...],
    graphql_queries: bool,
    print_key: bool,
    **options: str | None,
) -> None:
    """Preserve pages as evidence, in a signed WACZ.

    Exits 1 unless every page that the job names was captured in full.
    """
    from aubebot.evidence.job import Job

    if print_key:
        _print_key()
        return
    options["follow"] = " ".join(follow) or None
    options["graphql_queries"] = "true" if graphql_queries else None
    arguments = {name: value for name, value in options.items() if value is not None}
    if len(urls) == 1 and urls[0].lower().endswith(".toml") and "://" not in urls[0]:
        arguments["job"] = urls[0]
    elif any(len(url.split()) != 1 for url in urls):
        raise click.UsageError("An address has no spaces: write them as %20.")
    elif urls:
        arguments["urls"] = " ".join(urls)
    try:
        Job.from_arguments(arguments)
    except AubeBotError as error:
        raise click.UsageError(str(error)) from None
    run_spider("capture", [f"-a{name}={value}" for name, value in arguments.items()])


def _print_key() -> None:
    from aubebot.common.config import Config
    from aubebot.common.keys import private_key
    from aubebot.evidence import layout

    key = private_key(Config.read().home, "evidence").public_key()
    click.echo(layout.as_pem(key), nl=False)
    click.echo(f"Fingerprint: {layout.fingerprint(key)}", err=True)
