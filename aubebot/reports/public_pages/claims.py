"""What the robot's page may say under a policy. `wording/` has each claim in each language."""

import math

from aubebot.policy import Policy
from aubebot.policy.model import PLEDGES

_NETWORK = ("one-fixed-address", "own-addresses", "eu-server", "case-region", "ranges-published")
_CONTACT = ("answers", "report-form", "defect-reports")


def claims(policy: Policy) -> dict[str, list[str]]:
    """The true claims, by section. A section with none is left out."""
    feeds, sites, capture = (name in policy.spiders for name in ("feeds", "sites", "capture"))
    crawls = feeds or sites  # they come back by themselves, without a browser
    by_length = policy.read_pages == "short-summary"
    feed_text = feeds and by_length
    pages = feeds and policy.pages_total > 0 and policy.pages_per_source > 0
    pages = pages and (policy.short_summary_chars > 0 or not by_length)
    text = pages or feed_text
    reserves = text and policy.tdm != "off"
    tdmrep = text and policy.tdm == "site"
    interval, longest_delay = policy.feed_interval_seconds, policy.max_crawl_delay_seconds
    slows = longest_delay > policy.host_gap_seconds
    outlasts_run = longest_delay > policy.wait_seconds or longest_delay >= policy.run_seconds / 2

    def pledged(*names: str) -> dict[str, bool]:
        return {name: name in policy.pledges for name in names}

    sections = {
        "reads": {
            "nothing": not policy.spiders,
            "feeds-capped": feeds and policy.items_per_read < math.inf,
            "feeds-whole": feeds and policy.items_per_read == math.inf,
            "sitemaps": feeds and policy.sitemaps,
            "home-page": feeds,
            "pages-short": pages and by_length,
            "pages-on-request": pages and not by_length,
            "pages-once": pages,
            "pages-none": feeds and not pages,
            "sites": sites,
            "capture": capture,
            "capture-browser": capture,
            "robots-file": crawls or capture,
            "tdmrep-file": tdmrep,
            "article-origin": reserves and feed_text,
        },
        "never": {
            "disguise": True,
            "browser": not capture,
            "browser-outside-capture": crawls and capture,
            "links": feeds and not sites and not capture,
            "links-but-icon": sites and not capture,
            "capture-acts": capture,
            "capture-banner": capture,
            "capture-links": capture,
            "capture-login": capture,
            "capture-returns": capture,
            "workaround": True,
            "public-only": True,
        },
        "pace": {
            "one-line": True,
            "gap": crawls,
            "capture-gap": capture,
            "delay-capped": slows and longest_delay < math.inf,
            "delay-whole": longest_delay == math.inf,
            "delay-ignored": not slows,
            "interval": feeds,
            "hint": feeds and policy.max_hint_seconds > interval,
            "conditional": feeds,
            "quota": pages,
            "site-interval": sites,
            "site-retries": sites and policy.site_retries > 0,
        },
        "robots": {
            "robots-rules": True,
            "robots-each-run": crawls,
            "robots-kept": crawls and outlasts_run,
            "robots-each-job": capture,
            "block": True,
            "slow": slows,
            "limit": True,
            "feed-only": pages,
            "allow": True,
            "cdn": True,
        },
        "refusal": {
            "no-is-no": crawls,
            "closes": feeds and policy.on_refusal == "close",
            "backs-off": feeds and policy.backoff_seconds(1) > interval,
            "gone": feeds,
            "site-refuses": sites,
            "site-closes": sites and policy.on_refusal == "close",
            "capture-refused": capture,
            "pause": True,
        },
        "paywall": {"paid": pages, "declare": pages},
        "reserve": {
            "reserved": reserves,
            "no-model": reserves,
            "signals": reserves,
            "rsl": reserves,
            "tdmrep-rules": tdmrep,
            "feed-elsewhere": reserves and feed_text,
            "reservations-unread": text and not reserves,
        },
        "use": {
            "keeps-summary": feeds,
            "keeps-feed-text": feed_text,
            "keeps-page-text": pages,
            "drops-text": text and policy.text_seconds < math.inf,
            "drops-notice": feeds and policy.withdrawn_seconds < math.inf,
            "working-text": feeds,
            "keeps-site": sites,
            "keeps-capture": capture,
            **pledged(*(name for name in PLEDGES if name not in _NETWORK + _CONTACT)),
        },
        "origin": {
            **pledged(*_NETWORK),
            "direct": True,
            "addresses": bool(policy.addresses),
            "signed": policy.sign_requests,
        },
        "write": {
            "contact": policy.has_contact,
            **pledged(*_CONTACT),
            "exclusion": True,
            "exclusion-entries": feeds,
            "ledger": True,
            "ledger-kept": policy.ledger_seconds < math.inf,
        },
    }
    true = {name: [claim for claim in all_ if all_[claim]] for name, all_ in sections.items()}
    return {name: some for name, some in true.items() if some}


def examples(policy: Policy) -> dict[str, str]:
    """The lines to copy that follow some claims."""
    agent = f"User-agent: {policy.token}\n"
    delay = min(max(10, 2 * policy.host_gap_seconds), policy.max_crawl_delay_seconds)
    return {
        "block": agent + "Disallow: /",
        # Only a rule ends a group: without one, the next group's rules would join this one.
        "slow": agent + f"Crawl-delay: {delay:.10g}\nAllow: /",
        "limit": agent + "Disallow: /private/",
        "feed-only": agent + "Allow: /feed.xml\nDisallow: /",
        "allow": agent + "Allow: /",
        "declare": '<script type="application/ld+json">\n'
        '{"@context": "https://schema.org", "@type": "NewsArticle",\n'
        ' "isAccessibleForFree": false}\n</script>',
        "signals": '<meta name="tdm-reservation" content="1">',
        "tdmrep-rules": '[{"location": "/", "tdm-reservation": 1}]',
        "addresses": "\n".join(policy.addresses),
    }
