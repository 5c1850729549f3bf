"""Have a model write a draft's text, and hold it to the same check as an editor's."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from aubebot.collector.reservations import withheld
from aubebot.common.language import _, ngettext
from aubebot.newsroom.drafts import markup, prompt
from aubebot.newsroom.drafts import material as materials
from aubebot.newsroom.drafts.checking import check
from aubebot.newsroom.drafts.citing import key_of, keys_of
from aubebot.newsroom.drafts.content import NO_FIGURE, Content
from aubebot.newsroom.drafts.findings import Finding, passes
from aubebot.newsroom.drafts.llm import Answer, Busy, Cancellation, Endpoint, ModelError
from aubebot.newsroom.drafts.outline import Draft
from aubebot.newsroom.stories.publishers import Item
from aubebot.newsroom.words import plain_words
from aubebot.policy import Policy
from aubebot.reading.language import detect_language
from aubebot.store import drafts
from aubebot.store.database import Database

TRIES = 3
_SOURCES = 8
_LONGEST_TEXT = 20_000
_WAITS, _LONGEST_WAIT_SECONDS = 3, 120


@dataclass(frozen=True)
class Basis:
    """What a model has to work from."""

    items: list[Item]
    withheld: list[tuple[Item, str]]  # each with why

    @property
    def missing_pages(self) -> list[Item]:
        """Those whose page an editor can still ask for."""
        waiting = ("unrequested", "expired", "pending")
        return [item for item in self.items if not item.body and item.text_status in waiting]

    @property
    def in_words(self) -> str:
        texts = sum(bool(item.body) for item in self.items)
        headlines = sum(not (item.body or item.summary) for item in self.items)
        summaries = len(self.items) - texts - headlines
        counted = [
            (texts, ngettext("%(num)s full text", "%(num)s full texts", texts)),
            (summaries, ngettext("%(num)s summary", "%(num)s summaries", summaries)),
            (headlines, ngettext("%(num)s bare headline", "%(num)s bare headlines", headlines)),
        ]
        return ", ".join(words for count, words in counted if count) or _("nothing")


@dataclass(frozen=True)
class Written:
    content: Content | None  # None unless it passed
    findings: list[Finding]  # of the last try
    basis: Basis


def basis_of(db: Database, policy: Policy, draft: Draft) -> Basis:
    """The cited sources that may go to a model, those with a text first."""
    reasons = withheld(db, policy, [item.id for item in draft.sources])
    allowed = [item for item in draft.sources if item.id not in reasons]
    allowed.sort(key=lambda item: (bool(item.copy_of), not item.body))
    return Basis(allowed[:_SOURCES], [(i, reasons[i.id]) for i in draft.sources if i.id in reasons])


def write(
    db: Database,
    policy: Policy,
    draft: Draft,
    endpoint: Endpoint,
    tell: Callable[[str], None] = lambda progress: None,
    cancellation: Cancellation | None = None,
) -> Written:
    cancellation = cancellation or Cancellation()
    findings: list[Finding] = []
    tries = waits = 0
    while True:
        # Before each request, since a reservation or a takedown may come between two.
        draft = replace(draft, material=materials.load(db, draft.material.story_id))
        basis = basis_of(db, policy, draft)
        if not basis.items:
            raise ModelError(
                _("Every cited source is paid or reserved: none goes to a model.")
                if basis.withheld
                else _("No source is cited, so the model has nothing to write from.")
            )
        tell(_("The model is writing: try %(n)s of %(tries)s.", n=tries + 1, tries=TRIES))
        try:
            answer = endpoint.ask(prompt.messages(basis.items, draft.style, findings), cancellation)
        except Busy as busy:
            waits += 1
            if waits > _WAITS or busy.seconds > _LONGEST_WAIT_SECONDS:
                raise
            tell(_("The model is busy: waiting %(seconds)s s.", seconds=round(busy.seconds)))
            cancellation.wait(busy.seconds)
            continue
        tries += 1
        content = _article(answer.text, draft.content)
        findings = _faults(answer, content, draft) or _checked(content, draft, basis.items)
        if passes(findings):
            cancellation.wait(0)
            drafts.add_model_sources(db, draft.material.story_id, [i.id for i in basis.items])
            return Written(content, findings, basis)
        if tries == TRIES:
            return Written(None, findings, basis)


def _article(answer: str, chosen: Content) -> Content:
    """Without a code fence around it all, or control characters. The editor's choices stay."""
    text = re.sub(r"(?s)\A```\w*\n(.*)```\Z", r"\1", answer)
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "", text).strip()
    headline = ""
    if found := re.match(r"(?:#+ +(.+)|\*\*(.+)\*\* *)(?:\n+|\Z)", text):
        headline, text = (found[1] or found[2]).strip("* "), text[found.end() :]
    return replace(chosen, headline=headline, standfirst="", text=text)


def _faults(answer: Answer, content: Content, draft: Draft) -> list[Finding]:
    whole = f"{content.headline}\n{content.text}"
    if answer.cut_by == "content_filter":
        return [Finding("answer", _("The model's filter cut its text"))]
    if answer.cut_by or len(whole) > _LONGEST_TEXT:
        return [Finding("answer", _("The model did not finish its text"))]
    if len(plain_words(content.text)) < 3:
        return [Finding("answer", _("The model wrote no article"))]
    if re.search(r"<[a-zA-Z/!]|!\[|\{\{", whole):
        return [Finding("answer", _("The model wrote HTML or an image"))]
    if detect_language(content.text) not in (None, draft.style.language):
        return [Finding("answer", _("The model wrote in another language"))]
    # A link that no source has can only be invented, or dictated by a source's text.
    links = {key for item in draft.sources for key in keys_of(item)}
    targets = [address for address, span in markup.addresses(whole)]
    return [
        Finding("answer", _("The model wrote a link of its own"), address)
        for address in dict.fromkeys(targets + re.findall(r"\][(:] ?([^\s)]+)", whole))
        if key_of(address) not in links
    ]


def _checked(content: Content, draft: Draft, sent: Sequence[Item]) -> list[Finding]:
    """Its own words alone. A headline that it did not write is left to the editor."""
    words = replace(content, headline=content.headline or "-", figure=NO_FIGURE, citations=())
    material = replace(draft.material, sent_to_model={item.id for item in sent})
    text = Draft(material, words, draft.style).markdown()
    return [
        # Nobody can vouch for a model's quotation.
        replace(finding, kind="invented", message=_("No source holds this quotation"))
        if finding.kind == "confirm"
        else finding
        for finding in check(text, material, language=draft.style.language)
    ]
