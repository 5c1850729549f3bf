"""aubebot draft"""

from base64 import b64encode
from pathlib import Path
from typing import TYPE_CHECKING

import click

from aubebot.cli._findings import print_findings
from aubebot.cli._shared import open_database
from aubebot.common.errors import AubeBotError

if TYPE_CHECKING:
    from aubebot.newsroom.drafts.outline import Draft


@click.command()
@click.argument("story", type=int)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also save it in this folder, beside its illustration.",
)
@click.option("--force", is_flag=True, help="Replace a saved draft that differs.")
def command(story: int, out: Path | None, force: bool) -> None:
    """Print a story's draft in Markdown: key figure, illustration and sources.

    With AUBEBOT_LLM_URL and AUBEBOT_LLM_MODEL, a model writes the French text. If no text of
    its passes the check, the draft comes without one and the exit code is 1.
    """
    from aubebot.newsroom.drafts import outline
    from aubebot.newsroom.drafts.llm import Endpoint
    from aubebot.newsroom.stories import listing

    endpoint = Endpoint.configured()
    db = open_database()
    draft = outline.build(listing.load(db, story))
    text, failure = "", None
    if endpoint:
        from aubebot.newsroom.drafts.writing import write

        try:
            written = write(db, draft, endpoint)
        except AubeBotError as error:
            failure = str(error)
        else:
            print_findings(written.findings, err=True)
            text = written.text
            if not written.passed:
                failure = f"The model's text failed the check {written.tries} times."
    # With no file beside it, the Markdown carries the illustration itself.
    inline = draft.svg and f"data:image/svg+xml;base64,{b64encode(draft.svg.encode()).decode()}"
    click.echo(draft.markdown(text, None if out else inline), nl=False)
    if out:
        _save(draft, text, out, force)
    if failure:
        raise AubeBotError(f"{failure} The draft has no text.")


def _save(draft: "Draft", text: str, folder: Path, force: bool) -> None:
    path = folder / f"story-{draft.story.id}.md"
    content = draft.markdown(text).encode()
    try:
        if not force and path.exists() and path.read_bytes() != content:
            raise AubeBotError(f"{path} may hold an editor's work. Replace it with --force.")
        folder.mkdir(parents=True, exist_ok=True)
        if draft.svg:
            (folder / draft.svg_name).write_bytes(draft.svg.encode())
        path.write_bytes(content)
    except OSError as error:
        raise AubeBotError(f"Cannot save the draft in {folder}: {error.strerror}.") from None
    click.echo(f"Saved {path}", err=True)
