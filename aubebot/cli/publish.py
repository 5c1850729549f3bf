"""aubebot publish"""

import sys
from typing import BinaryIO

import click

from aubebot.cli._article import (
    checked,
    file_argument,
    login_name,
    quote_words_option,
    story_option,
)
from aubebot.cli._findings import print_findings
from aubebot.cli._shared import as_cell
from aubebot.common.errors import AubeBotError
from aubebot.common.words import counted


@click.command()
@file_argument
@story_option
@click.option("--url", required=True, help="Where the article is published.")
@click.option("--author", help="Who wrote it (the front matter's author, else your login).")
@click.option("--yes", is_flag=True, help="Confirm its quotations without being asked.")
@quote_words_option
def command(
    file: BinaryIO, story_id: int, url: str, author: str | None, yes: bool, quote_words: int | None
) -> None:
    """Record a text that passes the check as published. Nothing is sent anywhere.

    From then on, `aubebot corrections` lists what changes in the sources that it cites.
    """
    from aubebot.newsroom.drafts import markup, publishing
    from aubebot.newsroom.drafts.findings import passes, to_confirm

    try:
        url = publishing.address(url)
    except AubeBotError as error:
        raise click.BadParameter(str(error), param_hint="--url") from None
    article = checked(file, story_id, quote_words)
    findings = article.findings
    print_findings(findings)
    if passes(findings) and to_confirm(findings) and not yes:
        if not sys.stdin.isatty():
            raise AubeBotError("Nothing was recorded. Check these quotations, then add --yes.")
        click.confirm("Are these quotations faithful?", abort=True)
    author = author or markup.front_matter(article.text).get("author") or login_name()
    cited = publishing.record(article.db, article.material, article.text, findings, url, author)
    click.echo(f"Recorded {url}, by {as_cell(author)}, citing {counted(len(cited), 'item')}.")
