"""The promises, in the order of the report, and what a ledger cannot show of each."""

from dataclasses import dataclass

from aubebot.common.language import N_


@dataclass(frozen=True)
class Promise:
    """Its query is queries/NAME.sql."""

    name: str
    title: str  # for people who do not know the names
    worst: str | None = None  # how to say the worst of the query's values
    least_is_worst: bool = False
    cannot_show: str | None = None
    provable: bool = True  # False when the record can betray a breach but not prove it kept
    needs_reading: bool = False  # its query takes what Python has read in robots.txt or a header


PROMISES = (
    Promise("identity", N_("Saying who it is")),
    Promise(
        "robots",
        N_("Obeying robots.txt"),
        cannot_show=N_("that the stored robots.txt is the one that was served"),
        needs_reading=True,
    ),
    Promise(
        "one-line",
        N_("One request at a time"),
        N_("least time between requests {:.3f} s"),
        least_is_worst=True,
        cannot_show=N_("that each socket was closed when its request ended"),
    ),
    Promise(
        "gap",
        N_("Time between requests"),
        N_("shortest gap {:.3f} s"),
        least_is_worst=True,
        needs_reading=True,
    ),
    Promise("published", N_("Published addresses only"), N_("most redirects in a row {:.0f}")),
    Promise(
        "interval",
        N_("Time between reads"),
        N_("shortest interval {:.1f} s"),
        least_is_worst=True,
        cannot_show=N_("the longer interval that a max-age or ttl asked for"),
    ),
    Promise("conditional", N_("Asking only for what changed")),
    Promise(
        "forty",
        N_("Entries taken from one read"),
        N_("most items from one read {:.0f}"),
        cannot_show=N_("that the entries taken were the newest: feeds are not kept"),
    ),
    Promise(
        "short-summary", N_("When a page is opened"), N_("longest feed text {:.0f} characters")
    ),
    Promise("once", N_("Each page once"), N_("most tries of one page {:.0f}")),
    Promise(
        "quota",
        N_("Quota of pages"),
        N_("most pages in one window {:.0f}"),
        cannot_show=N_("the order of the rounds"),
    ),
    Promise(
        "paywall",
        N_("Paid articles"),
        cannot_show=N_("that every wall was recognised: pages are not kept"),
        provable=False,
    ),
    Promise(
        "reservation",
        N_("Reserved text"),
        cannot_show=N_(
            "a reservation made in a page's own markup, or what was sent to a model: "
            "neither is kept"
        ),
        needs_reading=True,
        provable=False,
    ),
    Promise(
        "refusal",
        N_("Taking no for an answer"),
        N_("shortest wait beyond a pause {:.1f} s"),
        least_is_worst=True,
        cannot_show=N_("that every challenge was recognised, or a failing feed's doubled interval"),
        needs_reading=True,
    ),
    Promise(
        "exclusion",
        N_("Excluded sites"),
        cannot_show=N_("which entries of other feeds were dropped"),
    ),
    Promise(
        "public-only",
        N_("Public addresses only"),
        cannot_show=N_("that certificates were verified"),
    ),
    Promise(
        "working-text",
        N_("Working material only"),
        cannot_show=N_("what was done with the text afterwards"),
        provable=False,
    ),
    Promise(
        "ledger",
        N_("A record of every request"),
        cannot_show=N_("a request that was never recorded: compare a server's log"),
    ),
)
