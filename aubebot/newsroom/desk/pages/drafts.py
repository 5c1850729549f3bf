"""The draft box. Every action saves the text before it does anything else."""

from dataclasses import replace
from typing import Any
from uuid import uuid4

from flask import Blueprint, Response, abort, flash, render_template, request
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from aubebot.common.language import _
from aubebot.newsroom.desk import draft_form
from aubebot.newsroom.desk.context import Page, db, editor, telling_why_not
from aubebot.newsroom.desk.pages import model, publishing
from aubebot.newsroom.desk.pages.draft_view import View
from aubebot.newsroom.drafts import bundle, material, revisions, style
from aubebot.newsroom.drafts.content import Content
from aubebot.newsroom.drafts.jobs import Jobs
from aubebot.newsroom.drafts.outline import Draft, name_of
from aubebot.newsroom.stories.listing import Story
from aubebot.store import drafts as store
from aubebot.store import publications

pages = Blueprint("drafts", __name__)
pages.add_app_template_filter(name_of)


@pages.app_template_filter()
def opening(text: str) -> str:
    return text.strip().partition("\n")[0].lstrip("# ")[:90] or _("Empty draft")


@pages.record_once
def _provide(state: BlueprintSetupState) -> None:
    state.app.extensions["model_jobs"] = Jobs()
    state.app.register_blueprint(publishing.pages)


def box(story: Story) -> dict[str, Any]:
    """What draft_figure.html and draft_box.html need, on a story's page."""
    return {"box": View.opened(material.of_story(db(), story)), "sitting": uuid4()}


@pages.get("/drafts")
def index() -> str:
    page = Page(50)
    listed = page.take(store.latest(db(), page.wanted, page.skip))
    published = publications.addresses(db(), [draft.story_id for draft in listed])
    return render_template("drafts.html", drafts=listed, published=published, page=page)


@pages.get("/stories/<id:story_id>/draft")
def alone(story_id: int) -> ResponseReturnValue:
    """The draft of a story that has lost all its items."""
    view = View.opened(material.load(db(), story_id))
    if view.has_story:
        return view.go()
    return render_template("draft_alone.html", box=view, sitting=uuid4())


@pages.get("/stories/<id:story_id>/draft/state")
def state(story_id: int) -> dict[str, Any]:
    its_material = material.load_even_empty(db(), story_id)
    return View.at(its_material, request.args.get("revision", type=int)).state()


@pages.get("/stories/<id:story_id>/figure.svg")
def figure(story_id: int) -> Response:
    its_material = material.load(db(), story_id)
    if choice := request.args.get("figure"):
        chosen = Content(figure=choice, typed_figure=request.args.get("typed", ""))
        draft = replace(View.at(its_material, None).draft, content=chosen)
    else:
        draft = View.opened(its_material).draft
    svg = draft.svg or abort(404, _("This draft has no key figure."))
    return Response(svg, mimetype="image/svg+xml")


@pages.post("/stories/<id:story_id>/draft")
def act(story_id: int) -> ResponseReturnValue:
    its_material = material.load_even_empty(db(), story_id)
    change = draft_form.read(its_material)
    view = View.at(its_material, revisions.save(db(), its_material, change))
    action, other = request.form.get("action", "check").partition(" ")[::2]
    with telling_why_not():
        match action:
            case "autosave":
                return view.state()
            case "download":
                return _bundle(view)
            case "keep" | "take" | "join":
                return _settle(view, action, other).go()
            case "write":
                model.start(view)
            case "cancel":
                model.cancel(view)
            case "request":
                model.request_pages(view)
            case "check":
                return view.go(checked=1)
    return view.go()


@pages.get("/drafts/<id:revision_id>")
def revision(revision_id: int) -> str:
    old = _revision(revision_id)
    return render_template("draft_revision.html", old=old, box=View.opened(old.material))


@pages.post("/drafts/<id:revision_id>/restore")
def restore(revision_id: int) -> ResponseReturnValue:
    old = _revision(revision_id)
    change = revisions.Save(old.content, editor(), draft_form.based_on())
    return View.at(old.material, revisions.save(db(), old.material, change)).go()


@pages.get("/drafts/<id:revision_id>.md")
def revision_file(revision_id: int) -> Response:
    old = _revision(revision_id)
    text = old.revision.text if old.revision.headline is None else old.draft.markdown()
    return _file(text, "text/markdown", f"{old.draft.name}.md")


@pages.get("/drafts/<id:revision_id>.zip")
def revision_bundle(revision_id: int) -> Response:
    return _bundle(_revision(revision_id))


def _revision(revision_id: int) -> View:
    row = store.get(db(), revision_id) or abort(404, _("There is no such draft."))
    return View(material.load_even_empty(db(), row.story_id), row)


def _settle(view: View, action: str, other_id: str) -> View:
    """Whichever text is not kept stays among the revisions."""
    for row, other in view.others:
        if str(row.id) == other_id:
            both = revisions.joined(view.content, other)
            content = {"keep": view.content, "take": other, "join": both}[action]
            change = revisions.Save(content, editor(), view.revision_id, settles=[row.id])
            return View.at(view.material, revisions.save(db(), view.material, change))
    flash(_("The other text has changed meanwhile. Nothing was replaced."), "warn")
    return view


def _bundle(view: View) -> Response:
    draft = Draft(view.material, view.content, style.configured())
    packed = bundle.zipped(draft, view.revision.author if view.revision else editor())
    return _file(packed, "application/zip", f"{draft.name}.zip")


def _file(content: str | bytes, kind: str, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, mimetype=kind, headers=headers)
