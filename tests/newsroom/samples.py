"""Invented items, stored as a crawl would have stored them."""

from datetime import UTC, datetime

from aubebot.newsroom.stories.listing import Story
from aubebot.newsroom.stories.publishers import Item, mark_copies
from aubebot.store.database import one
from tests.support.collected import item, source

TIDAL = [
    {
        "site": "gazette.test",
        "title": "L'hydrolienne de Paimpol atteint 1,2 MW",
        "summary": "La turbine immergée au large de Paimpol a alimenté 900 foyers pendant tout "
        "l'hiver. « Nous n'avons pas connu une seule panne depuis le mois de novembre », se "
        "félicite la directrice du site.",
        "body": "Le chantier a duré trois ans. Les plongeurs ont posé le câble sous-marin malgré "
        "des courants qui comptent parmi les plus violents d'Europe, puis ils ont raccordé la "
        "machine au poste électrique de la côte avant les grandes marées d'équinoxe.",
    },
    {
        "site": "courrier.test",
        "title": "Paimpol : record de puissance pour l'hydrolienne",
        "summary": "Avec 1 200 kW mesurés mardi, la machine bretonne dépasse les attentes de ses "
        "concepteurs, qui songent déjà à la suite.",
    },
    {
        "site": "vigie.test",
        "title": "À Paimpol, l'hydrolienne bat son record",
        "summary": "Son exploitant annonce une pointe à 1,5 MW et promet de publier ses relevés "
        "complets avant la fin du printemps.",
    },
]


def add(db, title, site="gazette.test", **columns):
    """Store an item, and its site's source if that is new. Returns the item's id."""
    feed = f"https://{site}/feed"
    known = one(db, "SELECT id FROM sources WHERE url = %s", [feed])
    number = one(db, "SELECT count(*) + 1 FROM items")
    usual = {"url": f"https://{site}/articles/{number}", "language": "fr", "text_status": "feed"}
    return item(db, title, known or source(db, None, url=feed), **usual | columns)


def story_of(*entries):
    """A story that is in no database."""
    date = datetime(2026, 3, 2, 12, tzinfo=UTC)
    items = []
    for number, entry in enumerate(entries, 1):
        values = {"summary": "", "body": None, "language": "fr", "source": None} | entry
        site = values.pop("site", f"site{number}.test")
        values = {"url": f"https://{site}/articles/{number}", "published_at": date} | values
        rest = {"collected_at": date, "text_status": "feed", "text_reason": None}
        items.append(Item(number, 1, number, feed_url=f"https://{site}/feed", **values, **rest))
    mark_copies(items)
    return Story(1, items)
