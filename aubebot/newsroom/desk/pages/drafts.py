"""The draft box. Every action saves the text before it does anything else."""

from typing import Any
from uuid import UUID, uuid4

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from aubebot.common.errors import AubeBotError
from aubebot.newsroom.desk.context import Page, db, policy, telling_why_not
from aubebot.newsroom.drafts import checking, outline
from aubebot.newsroom.drafts.llm import Endpoint
from aubebot.newsroom.stories import listing
from aubebot.store import drafts as store

pages = Blueprint("drafts", __name__)


def box(story: listing.Story) -> dict[str, Any]:
    """What draft_figure.html and draft_box.html need, on a story's page."""
    draft = outline.build(story)
    versions = store.versions(db(), story.id)
    own = [version.id for version in versions if version.story_id == story.id]
    known = own + [version.id for version in versions]
    chosen = request.args.get("version", 0, type=int)
    saved = store.get(db(), chosen if chosen in known else known[0]) if known else None
    text = saved.text if saved else draft.markdown()
    findings = None
    if "checked" in request.args:
        with telling_why_not():
            findings = checking.check(text, story, policy().info_url)
    return {
        "draft": draft,
        "text": text,
        "saved": saved,
        "versions": versions,
        "sitting": uuid4(),
        "findings": findings,
        "passed": findings is not None and checking.passes(findings),
        "has_model": Endpoint.configured() is not None,
    }


@pages.get("/stories/<id:story_id>/figure.svg")
def figure(story_id: int) -> Response:
    svg = outline.build(listing.load(db(), story_id)).svg
    return Response(svg or abort(404), mimetype="image/svg+xml")


@pages.get("/drafts")
def index() -> str:
    page = Page(50)
    listed = page.take(store.latest(db(), page.wanted, page.skip))
    return render_template("drafts.html", drafts=listed, page=page)


@pages.get("/drafts/<id:version>.md")
def download(version: int) -> Response:
    saved = store.get(db(), version) or abort(404, "There is no such draft.")
    return _file(saved.story_id, saved.text)


@pages.post("/stories/<id:story_id>/draft")
def act(story_id: int) -> ResponseReturnValue:
    text = request.form["text"].replace("\r\n", "\n").replace("\x00", "")
    version = _save(story_id, text)
    match request.form.get("action", "check"):
        case "autosave":
            return "", 204
        case "download":
            return _file(story_id, text)
        case "sources":
            version = store.save(db(), story_id, uuid4(), _with_present_sources(story_id, text))
        case "write":
            with telling_why_not():
                version = store.save(db(), story_id, uuid4(), _by_the_model(story_id))
                flash("A model wrote this version. Check its facts against the sources.", "good")
    page = url_for("stories.show", story_id=story_id, _anchor="draft", version=version, checked=1)
    return redirect(page, 303)


def _save(story_id: int, text: str) -> int:
    sitting = request.form.get("sitting", type=UUID) or uuid4()
    versions = store.versions(db(), story_id)
    opened = request.form.get("newest", "")
    others = [version for version in versions if version.sitting != sitting]
    if others and request.form.get("action") != "autosave":
        if others[0].saved_at.isoformat() != opened:
            flash("Another version was saved meanwhile. Both are kept, under Versions.", "warn")
        elif others[0] == versions[0] and store.get(db(), others[0].id).text == text:
            return int(others[0].id)
    return store.save(db(), story_id, sitting, text)


def _with_present_sources(story_id: int, text: str) -> str:
    """The source block, from its heading to the next, as the story now stands."""
    block = outline.build(listing.load(db(), story_id)).source_block
    before, _, old = f"\n{text}\n".partition("\n" + block.splitlines(keepends=True)[0])
    _, heading, after = old.partition("\n#")
    return f"{before.strip()}\n\n{block}{heading}{after.rstrip()}"


def _by_the_model(story_id: int) -> str:
    from aubebot.newsroom.drafts.writing import write

    if not (endpoint := Endpoint.configured()):
        raise AubeBotError("No model is configured.")
    draft = outline.build(listing.load(db(), story_id))
    written = write(db(), draft, endpoint)
    if not written.passed:
        raise AubeBotError(f"The model's text failed the check {written.tries} times. Yours stays.")
    return draft.markdown(written.text)


def _file(story_id: int, text: str) -> Response:
    name = f'attachment; filename="story-{story_id}.md"'
    return Response(text, mimetype="text/markdown", headers={"Content-Disposition": name})
