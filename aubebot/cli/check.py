"""aubebot check"""

from typing import BinaryIO

import click

from aubebot.cli._article import checked, file_argument, quote_words_option, story_option
from aubebot.cli._findings import print_findings
from aubebot.cli._shared import json_option, print_json


@click.command()
@file_argument
@story_option
@quote_words_option
@json_option
def command(file: BinaryIO, story_id: int, quote_words: int | None, as_json: bool) -> None:
    """Check a text (Markdown, HTML or plain; - for standard input) against a story's sources.

    Exits 1 for a sentence or long run of words reused, a long or invented quotation, a source's
    image, a missing link or a placeholder. Warns of a number that no source gives.
    """
    from aubebot.newsroom.drafts.findings import passes

    article = checked(file, story_id, quote_words)
    findings, passed = article.findings, passes(article.findings)
    if as_json:
        print_json([vars(f) | {"item": f.item and f.item.id, "fails": f.fails} for f in findings])
    else:
        print_findings(findings)
        verdict = "passes" if passed else "fails"
        click.echo(f"The text {verdict} the check for story {article.material.story_id}.")
    if not passed:
        raise SystemExit(1)
