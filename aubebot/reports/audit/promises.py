"""The promises, in the order of the report, and what a ledger cannot show of each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Promise:
    """Its query is queries/NAME.sql."""

    name: str
    worst: str | None = None  # how to say the worst of the query's values
    least_is_worst: bool = False
    cannot_show: str | None = None
    provable: bool = True  # False when the record can betray a breach but not prove it kept
    needs_reading: bool = False  # its query takes what Python has read in robots.txt or a header


PROMISES = (
    Promise("identity"),
    Promise(
        "robots",
        cannot_show="that the stored robots.txt is the one that was served",
        needs_reading=True,
    ),
    Promise(
        "one-line",
        "least time between requests {:.3f} s",
        least_is_worst=True,
        cannot_show="that each socket was closed when its request ended",
    ),
    Promise("gap", "shortest gap {:.3f} s", least_is_worst=True, needs_reading=True),
    Promise("published", "most redirects in a row {:.0f}"),
    Promise(
        "interval",
        "shortest interval {:.1f} s",
        least_is_worst=True,
        cannot_show="the longer interval that a max-age or ttl asked for",
    ),
    Promise("conditional"),
    Promise(
        "forty",
        "most items from one read {:.0f}",
        cannot_show="that the entries taken were the newest: feeds are not kept",
    ),
    Promise("short-summary", "longest feed text {:.0f} characters"),
    Promise("once", "most tries of one page {:.0f}"),
    Promise("quota", "most pages in one window {:.0f}", cannot_show="the order of the rounds"),
    Promise(
        "paywall",
        cannot_show="that every wall was recognised: pages are not kept",
        provable=False,
    ),
    Promise(
        "reservation",
        cannot_show="a reservation made in a page's own markup: pages are not kept",
        needs_reading=True,
        provable=False,
    ),
    Promise(
        "refusal",
        "shortest wait beyond a pause {:.1f} s",
        least_is_worst=True,
        cannot_show="that every challenge was recognised, or a failing feed's doubled interval",
        needs_reading=True,
    ),
    Promise("exclusion", cannot_show="which entries of other feeds were dropped"),
    Promise("public-only", cannot_show="that certificates were verified"),
    Promise("working-text", cannot_show="what was done with the text afterwards", provable=False),
    Promise("ledger", cannot_show="a request that was never recorded: compare a server's log"),
)
