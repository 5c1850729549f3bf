"""Invented feeds and articles."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from xml.sax.saxutils import escape

from tests.support.web import Reply

FIRST_DATE = datetime(2026, 3, 1, tzinfo=UTC)
PARAGRAPHS = (
    "The harbour's new crane lifted its first container on Monday, using power stored overnight.",
    "Engineers say that the machine returns a third of its energy each time a load is lowered.",
    "The port will publish hourly readings for a year, so that other towns can check the figures.",
    "A second crane has been ordered for the fishing quay, where the old diesel one is failing.",
    "Dock workers were trained over the winter and report that the cabin is far quieter now.",
    "The council paid half of the cost and expects to recover its share within eleven years.",
    "An independent laboratory will inspect the batteries each spring and report on their wear.",
)
LONG_TEXT = " ".join(PARAGRAPHS)
PAID = '<script type="application/ld+json">{"isAccessibleForFree": false}</script>'


def entry(number, link=None, text="A short summary.", title=None, dated=True, guid=None):
    """The higher the number, the newer the entry."""
    date = format_datetime(FIRST_DATE + timedelta(minutes=number))
    return (
        f"<item><title>{escape(title or f'Report {number}')}</title>"
        f"<link>{escape(link or f'/articles/{number}')}</link>"
        f'<guid isPermaLink="false">{guid or f"entry-{number}"}</guid>'
        + (f"<pubDate>{date}</pubDate>" if dated else "")
        + f"<description>{escape(text)}</description></item>"
    )


def feed(entries=(), channel="", **headers):
    body = (
        '<?xml version="1.0" encoding="UTF-8"?><rss version="2.0"><channel>'
        f"<title>Harbour Gazette</title>{channel}{''.join(entries)}</channel></rss>"
    )
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply(body, headers={"Content-Type": "application/rss+xml"} | headers)


def article(mark="", head=""):
    """A page whose text holds `mark`."""
    paragraphs = "".join(f"<p>{text}</p>" for text in (f"{PARAGRAPHS[0]} {mark}", *PARAGRAPHS[1:]))
    return (
        f'<!doctype html><html lang="en"><head><title>Report</title>{head}</head><body>'
        f'<nav><a href="/other">Other</a></nav><article><h1>Report</h1>{paragraphs}</article>'
        "</body></html>"
    )


def publish(site, short=0, long=0, path="/feed.xml", first=1):
    """A feed of `short` entries that need their page and `long` ones that do not."""
    numbers = range(first, first + short + long)
    for number in numbers:
        site[f"/articles/{number}"] = article(f"Mark {site.host}-{number}.")
    texts = ["A short summary."] * short + [LONG_TEXT] * long
    site[path] = feed(entry(number, text=text) for number, text in zip(numbers, texts, strict=True))
    return site.url(path)


def pages_asked(site):
    return [int(path.split("/")[2]) for path in site.paths if path.startswith("/articles/")]
