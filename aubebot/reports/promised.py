"""What each promise of the audit says, in the very words of the robot's public page."""

from collections.abc import Sequence
from itertools import chain

from aubebot.common.language import _
from aubebot.policy import Policy
from aubebot.reports.public_pages.claims import claims
from aubebot.reports.public_pages.robot import Wording

# Of these, a policy's page makes only those that are true of it.
CLAIMS = {
    "identity": ("disguise", "browser", "browser-outside-capture"),
    "robots": ("robots-rules",),
    "one-line": ("one-line",),
    "gap": ("gap", "capture-gap", "delay-capped", "delay-whole", "delay-ignored"),
    "published": ("links", "links-but-icon", "home-page", "sitemaps", "capture"),
    "interval": ("interval", "site-interval", "site-retries"),
    "conditional": ("conditional",),
    "forty": ("feeds-capped", "feeds-whole"),
    "short-summary": ("pages-short", "pages-on-request", "pages-none"),
    "once": ("pages-once",),
    "quota": ("quota",),
    "paywall": ("paid",),
    "reservation": ("reserved", "no-model", "reservations-unread"),
    "refusal": ("no-is-no", "capture-refused", "pause"),
    "exclusion": ("exclusion",),
    "public-only": ("public-only",),
    "working-text": ("working-text", "drops-text"),
    "ledger": ("ledger",),
}


def promised(policies: Sequence[Policy], language: str = "en") -> dict[str, str]:
    """By promise. Where the policy changed, each wording follows the one before."""
    each = [_under(policy, language) for policy in policies]
    later = " " + _("Later in the period:") + " "
    return {name: later.join(dict.fromkeys(said[name] for said in each)) for name in CLAIMS}


def _under(policy: Policy, language: str) -> dict[str, str]:
    words, sections = Wording(policy, language), claims(policy)
    true = set(chain(*sections.values()))

    def sentence(claim: str) -> str:
        text = "".join(span.text for span in words.sentence(claim))
        # On the page these are the items of a list, and lean on its heading.
        return (
            _("What it reads: %(what)s", what=text) if claim in sections.get("reads", ()) else text
        )

    nothing = _("This robot does nothing that this promise is about.")
    return {
        promise: " ".join(sentence(claim) for claim in some if claim in true) or nothing
        for promise, some in CLAIMS.items()
    }
