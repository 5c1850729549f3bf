"""What the draft box shows: one revision, any that are in conflict with it, and the model."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from flask import current_app, get_template_attribute, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.newsroom.desk.context import db, editor, policy
from aubebot.newsroom.drafts import checking, revisions, style, writing
from aubebot.newsroom.drafts.content import Content
from aubebot.newsroom.drafts.findings import Finding
from aubebot.newsroom.drafts.jobs import Job, Jobs
from aubebot.newsroom.drafts.llm import Endpoint
from aubebot.newsroom.drafts.material import Material
from aubebot.newsroom.drafts.outline import Draft
from aubebot.store import corrections, publications
from aubebot.store import drafts as store


@dataclass
class View:
    material: Material
    revision: Any  # its row; None before the first save
    job: Job | None = None

    @classmethod
    def opened(cls, material: Material) -> Self:
        """In a conflict, an editor is given their own text."""
        asked = request.args.get("mine", type=int)

        def closeness(row: Any) -> tuple[bool, ...]:
            is_own = row.author == editor()
            return row.id == asked, not row.model, is_own, row.story_id == material.story_id

        job = _job_now(material)
        current = store.open_current(db(), material.story_id)
        return cls(material, max(current, key=closeness, default=None), job)

    @classmethod
    def at(cls, material: Material, revision_id: int | None) -> Self:
        job = _job_now(material)
        return cls(material, store.get(db(), revision_id) if revision_id else None, job)

    @property
    def story_id(self) -> int:
        return self.material.story_id

    @property
    def has_story(self) -> bool:
        return any(item.story_id == self.story_id for item in self.material.items)

    @property
    def revision_id(self) -> int | None:
        return self.revision.id if self.revision else None

    @cached_property
    def content(self) -> Content:
        return revisions.content_of(self.revision, self.material) if self.revision else Content()

    @cached_property
    def draft(self) -> Draft:
        """A house style that cannot be read stops a download or a model, but no typing."""
        try:
            return Draft(self.material, self.content, style.configured())
        except AubeBotError:
            return Draft(self.material, self.content)

    @cached_property
    def others(self) -> list[tuple[Any, Content]]:
        current = store.current(db(), self.story_id)
        rows = [row for row in current if row.id != self.revision_id]
        return [(row, revisions.content_of(row, self.material)) for row in rows]

    @cached_property
    def history(self) -> list[Any]:
        return store.history(db(), self.story_id)

    @property
    def own_earlier(self) -> Any:
        """The editor's last revision, if a colleague's has since taken its place."""
        if not self.revision or self.revision.author == editor():
            return None
        return next((row for row in self.history if row.author == editor()), None)

    @cached_property
    def published(self) -> list[Any]:
        return publications.of_stories(db(), [self.story_id])

    @property
    def to_correct(self) -> bool:
        addresses = {article.url for article in self.published}
        return bool(addresses) and any(row.url in addresses for row in corrections.listing(db()))

    @cached_property
    def findings(self) -> list[Finding]:
        try:
            found = checking.check_draft(self.draft, policy().info_url)
        except AubeBotError as error:
            found = [Finding("length", str(error).rstrip("."))]
        if self.others:
            found.insert(0, Finding("conflict", _("This draft has another text: choose first")))
        return found

    @cached_property
    def basis(self) -> writing.Basis:
        return writing.basis_of(db(), policy(), self.draft)

    @property
    def has_model(self) -> bool:
        try:
            return Endpoint.configured() is not None
        except AubeBotError:  # the button then says what is wrong with the settings
            return True

    def state(self) -> dict[str, Any]:
        """For the page's script: where the draft stands, and the parts to draw again."""
        parts = ("conflict", "picture", "model")
        return {
            "story": self.story_id,
            "revision": self.revision_id,
            "outdated": self.revision.replaced if self.revision else bool(self.others),
            "running": bool(self.job and self.job.state == "running"),
            "seconds": self.job and self.job.seconds,
            "parts": {p: get_template_attribute("draft_parts.html", p)(self) for p in parts},
        }

    def go(self, **query: Any) -> ResponseReturnValue:
        """To the box, or to the top of its page if a notice waits there."""
        anchor = None if session.get("_flashes") else "draft"
        mine = self.revision_id if self.others else None
        endpoint = "stories.show" if self.has_story else "drafts.alone"
        page = url_for(endpoint, story_id=self.story_id, _anchor=anchor, mine=mine, **query)
        return redirect(page, 303)


def _job_now(material: Material) -> Job | None:
    """A copy, taken before the revision is read, so that a finished job's text is always there."""
    return copy(jobs().of(store.merged_ids(db(), material.story_id)))


def jobs() -> Jobs:
    running: Jobs = current_app.extensions["model_jobs"]
    return running
