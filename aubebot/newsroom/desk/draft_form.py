"""The draft box's form, as a save."""

from uuid import UUID, uuid4

from flask import request

from aubebot.newsroom.desk.context import editor, ids
from aubebot.newsroom.drafts import documents
from aubebot.newsroom.drafts.content import AUTOMATIC, Citation, Content
from aubebot.newsroom.drafts.material import Material
from aubebot.newsroom.drafts.revisions import Save


def read(material: Material) -> Save:
    text = _clean(request.form["text"])
    if not (sitting := request.form.get("sitting", type=UUID)) or "headline" not in request.form:
        # From a page of release 0.1.0, whose one box held the whole document.
        return Save(documents.words_of(text, material.items), editor(), sitting=sitting or uuid4())
    ticked, by_default = set(ids("source")), set(ids("default_source"))
    rows = zip(*(_lines(f"citation_{name}") for name in vars(Citation())), strict=False)
    tags = (tag.strip() for tag in _field("tags").split(","))
    content = Content(
        headline=_field("headline"),
        standfirst=_field("standfirst"),
        text=text,
        tags=tuple(dict.fromkeys(filter(None, tags))),
        figure=_field("figure") or AUTOMATIC,
        typed_figure=_field("typed_figure"),
        added=tuple(sorted(ticked - by_default)),
        dropped=tuple(sorted(by_default - ticked)),
        citations=tuple(Citation(*row) for row in rows if any(row)),
    )
    return Save(content, editor(), based_on(), sitting, request.form.get("serial", 0, type=int))


def based_on() -> int | None:
    return ids("based_on")[0] if request.form.get("based_on") else None


def _field(name: str) -> str:
    return _clean(request.form.get(name, ""))


def _lines(name: str) -> list[str]:
    return [_clean(value).strip() for value in request.form.getlist(name)]


def _clean(typed: str) -> str:
    return typed.replace("\r\n", "\n").replace("\x00", "")
