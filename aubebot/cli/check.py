"""aubebot check"""

from typing import BinaryIO

import click

from aubebot.cli._findings import print_findings
from aubebot.cli._shared import current_policy, json_option, open_database, print_json
from aubebot.common.errors import AubeBotError


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--story", "story_id", type=int, required=True, help="The story that it tells.")
@click.option("--quote-words", type=click.IntRange(0), help="The longest quotation (25).")
@json_option
def command(file: BinaryIO, story_id: int, quote_words: int | None, as_json: bool) -> None:
    """Check a text (Markdown, HTML or plain; - for standard input) against a story's sources.

    Exits 1 for a sentence or long run of words reused, a long quotation, a source's image or a
    missing link. Warns of a number that no source gives.
    """
    from aubebot.newsroom.drafts import checking
    from aubebot.newsroom.stories import listing

    text = _read(file, checking.TEXT_CHARS)
    story = listing.load(open_database(), story_id)
    most = checking.QUOTE_WORDS if quote_words is None else quote_words
    findings = checking.check(text, story, current_policy().info_url, most)
    passed = checking.passes(findings)
    if as_json:
        print_json([vars(f) | {"item": f.item and f.item.id, "fails": f.fails} for f in findings])
    else:
        print_findings(findings)
        click.echo(f"The text {'passes' if passed else 'fails'} the check for story {story.id}.")
    if not passed:
        raise SystemExit(1)


def _read(file: BinaryIO, most_chars: int) -> str:
    from aubebot.reading.charset import saved_text

    data = file.read(4 * most_chars + 1)
    if len(data) > 4 * most_chars:
        raise AubeBotError(f"The text is longer than {most_chars:,} characters.")
    text = None if data.startswith((b"PK\x03", b"%PDF", b"{\\rtf")) else saved_text(data)
    if text is None:
        raise AubeBotError("The file is not text. Save it as Markdown, HTML or plain text.")
    return text
