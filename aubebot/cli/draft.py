"""aubebot draft"""

from base64 import b64encode
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from aubebot.cli import _article
from aubebot.cli._findings import print_findings
from aubebot.cli._shared import as_cell, current_policy, open_database
from aubebot.common.errors import AubeBotError

if TYPE_CHECKING:
    from aubebot.newsroom.drafts.llm import Endpoint
    from aubebot.newsroom.drafts.outline import Draft
    from aubebot.store.database import Database


@click.command()
@click.argument("story", type=int)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also save it in this folder, beside its illustration and its bundle.",
)
@click.option("--force", is_flag=True, help="Replace a saved draft that differs.")
def command(story: int, out: Path | None, force: bool) -> None:
    """Print a story's draft in Markdown: the desk's text, key figure, illustration and sources.

    With AUBEBOT_LLM_URL and AUBEBOT_LLM_MODEL, a model writes the text. If no text of its
    passes the check, the draft comes without one and the exit code is 1.
    """
    from aubebot.newsroom.drafts import material, revisions, style
    from aubebot.newsroom.drafts.content import Content
    from aubebot.newsroom.drafts.llm import Endpoint
    from aubebot.newsroom.drafts.outline import Draft
    from aubebot.store import drafts

    endpoint = Endpoint.configured()
    db = open_database()
    its_material = material.load(db, story)
    saved = drafts.current(db, its_material.story_id)
    if len(saved) > 1:
        _say(f"The desk has {len(saved)} texts of this draft in conflict. This is the newest.")
    content = revisions.content_of(saved[0], its_material) if saved else Content()
    draft, failure = Draft(its_material, content, style.configured()), None
    if endpoint:
        draft = replace(draft, content=replace(content, headline="", standfirst="", text=""))
        try:
            draft = _written(db, draft, endpoint)
        except AubeBotError as error:
            failure = f"{error} {getattr(error, 'detail', '')}".strip()
    if not draft.figure:
        _say("The draft has no key figure, and so no illustration.")
    # With no file beside it, the Markdown carries the illustration itself.
    inline = draft.svg and f"data:image/svg+xml;base64,{b64encode(draft.svg.encode()).decode()}"
    click.echo(draft.markdown(None if out else inline), nl=False)
    if out:
        _save(draft, saved[0].author if saved else "", out, force)
    if failure:
        raise AubeBotError(f"{failure}\nThe draft has no text.")


def _written(db: "Database", draft: "Draft", endpoint: "Endpoint") -> "Draft":
    from aubebot.newsroom.drafts import material, writing

    policy = current_policy()
    basis = writing.basis_of(db, policy, draft)
    for item, reason in basis.withheld:
        _say(f"Item {item.id} ({item.publisher}) does not go to the model: {reason}.")
    _say(f"The model works from: {basis.in_words}.")
    if missing := " ".join(str(item.id) for item in basis.missing_pages):
        _say(f"To have the missing pages read first: aubebot request {missing}")
    written = writing.write(db, policy, draft, endpoint, _say)
    print_findings(written.findings, err=True)
    if not written.content:
        raise AubeBotError(f"The model's text failed the check {writing.TRIES} times.")
    its_material = material.load(db, draft.material.story_id)
    return replace(draft, material=its_material, content=written.content)


def _save(draft: "Draft", author: str, folder: Path, force: bool) -> None:
    from aubebot.newsroom.drafts import bundle

    path, content = folder / f"{draft.name}.md", draft.markdown().encode()
    files = {folder / draft.name / name: data for name, data in bundle.files(draft, author).items()}
    index = folder / draft.name / "index.md"
    for markdown, new in ((path, content), (index, files[index])):
        if not force and markdown.is_file() and _undated(markdown.read_bytes()) != _undated(new):
            raise AubeBotError(f"{markdown} may hold an editor's work. Replace it with --force.")
    if draft.svg:
        files[folder / draft.svg_name] = draft.svg.encode()
    _article.save({path: content} | files)
    _say(f"Saved {path}, and its bundle in {index.parent}")


def _undated(markdown: bytes) -> list[bytes]:
    return [line for line in markdown.split(b"\n") if not line.startswith(b"date: ")]


def _say(message: str) -> None:
    click.echo(as_cell(message), err=True)
