"""aubebot bundle"""

from pathlib import Path
from typing import BinaryIO

import click

from aubebot.cli import _article
from aubebot.cli._findings import print_findings
from aubebot.common.errors import AubeBotError


@click.command()
@_article.file_argument
@_article.story_option
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", default=".")
@click.option("--author", help="Who wrote it (the front matter's author).")
@_article.quote_words_option
def command(
    file: BinaryIO, story_id: int, out: Path, author: str | None, quote_words: int | None
) -> None:
    """Make the files for a site from a Markdown text that passes the check.

    DIR/story-ID gets Markdown with front matter, HTML, JSON, and the picture as SVG and PNG.
    """
    from aubebot.newsroom.drafts import bundle, documents, markup, style
    from aubebot.newsroom.drafts.findings import passes
    from aubebot.newsroom.drafts.outline import Draft

    article = _article.checked(file, story_id, quote_words)
    print_findings(article.findings)
    if not passes(article.findings):
        raise AubeBotError("The text fails the check, so no bundle was made.")
    content = documents.content_of(article.text, article.material)
    if not content.headline:
        raise AubeBotError("The text has no headline. Begin it with a line such as: # Un titre")
    draft = Draft(article.material, content, style.configured())
    author = author or markup.front_matter(article.text).get("author", "")
    folder = out / draft.name
    _article.save({folder / name: data for name, data in bundle.files(draft, author).items()})
    click.echo(f"Saved {folder}")
