"""A model's work in the background: one job a story, in a thread of its own."""

import logging
import threading
import time
from dataclasses import dataclass, field
from gettext import NullTranslations

from aubebot.common.config import Config
from aubebot.common.errors import AubeBotError
from aubebot.common.language import _, translations
from aubebot.newsroom.drafts import revisions, writing
from aubebot.newsroom.drafts.llm import Cancellation, Cancelled, Endpoint, ModelError
from aubebot.newsroom.drafts.outline import Draft
from aubebot.policy import Policy
from aubebot.store.database import connect

_AT_ONCE = 3  # each holds a connection to the database
_KEPT_SECONDS = 3600
_log = logging.getLogger(__name__)


@dataclass
class Job:
    draft: Draft
    author: str
    based_on: int | None
    state: str = "running"  # then written, failed or cancelled
    message: str = ""  # its progress, then its result
    written: writing.Written | None = None
    started: float = field(default_factory=time.monotonic)
    cancellation: Cancellation = field(default_factory=Cancellation)

    @property
    def seconds(self) -> int:
        return int(time.monotonic() - self.started)


class Jobs:
    def __init__(self) -> None:
        self._by_story: dict[int, Job] = {}
        self._lock = threading.Lock()
        self._places = threading.Semaphore(_AT_ONCE)

    def of(self, story_ids: list[int]) -> Job | None:
        """The running job, or else the last, of a story and those merged into it."""
        jobs = filter(None, map(self._by_story.get, story_ids))
        recent = [job for job in jobs if job.state == "running" or job.seconds < _KEPT_SECONDS]
        return max(recent, key=lambda job: (job.state == "running", job.started), default=None)

    def forget(self, job: Job) -> None:
        with self._lock:
            self._by_story = {id_: kept for id_, kept in self._by_story.items() if kept != job}

    def start(
        self,
        job: Job,
        story_ids: list[int],
        config: Config,
        policy: Policy,
        endpoint: Endpoint | None,
    ) -> None:
        """Nothing starts while the story has a job running."""
        with self._lock:
            if (other := self.of(story_ids)) and other.state == "running":
                return
            self._by_story = {id_: old for id_, old in self._by_story.items() if self.of([id_])}
            job.message = _("Waiting for the model to finish other stories.")
            self._by_story[job.draft.material.story_id] = job
        arguments = (job, config, policy, endpoint, translations.get())
        threading.Thread(target=self._run, args=arguments, daemon=True).start()

    def _run(
        self,
        job: Job,
        config: Config,
        policy: Policy,
        endpoint: Endpoint | None,
        language: NullTranslations,
    ) -> None:
        translations.set(language)
        try:
            while not self._places.acquire(timeout=0.2):
                job.cancellation.wait(0)
            try:
                job.message, job.state = _write(job, config, policy, endpoint)
            finally:
                self._places.release()
        except Cancelled:
            job.message, job.state = _("Cancelled. Your text is as it was."), "cancelled"
        except AubeBotError as error:
            if isinstance(error, ModelError) and error.detail:
                _log.warning("%s", error.detail)
            job.message, job.state = str(error), "failed"
        except Exception:
            _log.exception("The model's job failed")
            job.message, job.state = _("The model's work could not be finished."), "failed"


def _write(job: Job, config: Config, policy: Policy, endpoint: Endpoint | None) -> tuple[str, str]:
    def tell(progress: str) -> None:
        job.message = progress

    if not endpoint:
        raise ModelError(_("The model is not set up properly. The desk's log says why."))
    with connect(config, "aubebot desk") as db:
        job.written = writing.write(db, policy, job.draft, endpoint, tell, job.cancellation)
        if not job.written.content:
            message = _("The model's text failed the check %(tries)s times.", tries=writing.TRIES)
            return message, "failed"
        # It takes the place of an empty draft. Beside an editor's words, the editor chooses.
        based_on = None if job.draft.content.has_words else job.based_on
        change = revisions.Save(job.written.content, job.author, based_on, model=endpoint.model)
        revisions.save(db, job.draft.material, change)
    return _("The model wrote a text. Check its facts against the sources."), "written"
