"""Fill an empty installation with years of invented collection, in SQL."""

import itertools
import random
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from aubebot.policy import Policy
from aubebot.store import runs
from aubebot.store.database import Database, one, tuples

# Each language's commonest words, then ones that a benchmark can look for; the rest are invented.
WORDS = {
    "fr": "de la le et les des en un du une pour dans énergie solaire France batteries réseau eau",
    "en": "the of and to in a is for that on with as energy solar power batteries new water",
    "de": "der die und in den von zu das mit für auf ist Energie Strom Kraftwerke Häuser",
    "es": "de la que el en y a los del se las por energía solar paneles ciudades",
    "pt": "de a o que e do da em um para com não energia solar eleições painéis",
    "cs": "a se na v je že s z do o pro k Praha elektrárna město tramvaj",
    "pl": "w i na z się do że nie o to jest po energia elektrownia miasto Łódź",
}
# By source, in turn.
LANGUAGES = ["fr"] * 8 + ["en"] * 7 + ["de", "es", "pt", "cs", "pl"]
TAGS = ["energy", "transport", "health", "science", "farming", "water", "space", "industry"]
SENTENCES = 8000  # for each language
_SYLLABLES = [a + b for a in "bcdfglmnprstv" for b in ("a", "e", "i", "o", "u", "é", "an", "or")]


@cache
def vocabulary(language: str) -> list[str]:
    """30,000 words, commonest first. The n-th is used in proportion to 1/n."""
    chance = random.Random(language)
    real = WORDS[language].split()
    invented = ("".join(chance.choices(_SYLLABLES, k=2 + n // 400 % 3)) for n in range(30_000))
    words = list(dict.fromkeys([*real[:12], *invented]))
    for place, word in enumerate(real[12:], 1):
        words.insert(12 + 15 * place, word)
    return words


def fill(
    db: Database,
    policy: Policy,
    sources: int,
    items: int,
    requests: int = 0,
    days: int = 365,
    grouped: bool = False,
) -> None:
    """`items` are spread over `days` up to now, and the ledger over the last runs.

    When `grouped`, three items in four stand alone and the others are in stories of 4 or 30.
    """
    with db.transaction():
        db.execute("SET LOCAL maintenance_work_mem = '1GB'; SET LOCAL work_mem = '256MB'")
        _sources(db, sources)
        with _in_bulk(db, "items"), _in_bulk(db, "search_index"):
            _items(db, sources, items, days, grouped)
        _stories(db)
        if requests:
            with _in_bulk(db, "requests"):
                _ledger(db, policy, sources, requests)
    db.execute("VACUUM ANALYZE")


@contextmanager
def _in_bulk(db: Database, table: str) -> Iterator[None]:
    """Build the table's indexes and check its references once, afterwards."""
    indexes = tuples(
        db,
        """SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
           WHERE indrelid = %s::regclass AND NOT indisunique""",
        [table],
    )
    for name, _ in indexes:
        db.execute(f"DROP INDEX {name}")
    db.execute(f"ALTER TABLE {table} DISABLE TRIGGER ALL")
    yield
    db.execute(f"ALTER TABLE {table} ENABLE TRIGGER ALL")
    for name, definition in indexes:
        db.execute(definition)
        if name == "search_by_word":
            db.execute(f"ALTER INDEX {name} ALTER 1 SET STATISTICS 0")


def _sources(db: Database, count: int) -> None:
    """Source n is https://news.paperN.example/feed.xml. One in 50 is failing."""
    db.execute(
        """INSERT INTO sources (url, added_url, name, tags, added_at, outcome, last_tried_at,
                                last_read_at, last_new_at, failures, last_error)
           SELECT url, url, 'Paper ' || n, ARRAY[(%(tags)s::text[])[1 + n %% %(kinds)s]],
                  now() - interval '2 years', CASE WHEN failing THEN 'failed' ELSE 'read' END,
                  now(), now(), now() - n %% 48 * interval '1 hour', 3 * failing::int,
                  CASE WHEN failing THEN 'HTTP 500' END
           FROM generate_series(1, %(count)s::int) n,
                LATERAL (SELECT 'https://news.paper' || n || '.example/feed.xml' AS url,
                                n %% 50 = 0 AS failing) made""",
        {"count": count, "tags": TAGS, "kinds": len(TAGS)},
    )


def _items(db: Database, sources: int, count: int, days: int, grouped: bool) -> None:
    """A title and a summary of three sentences; one item in five has a body of eleven."""
    db.execute("CREATE TEMPORARY TABLE sentences (n int, words text) ON COMMIT DROP")
    with db.cursor().copy("COPY sentences FROM STDIN") as copy:
        for place, language in enumerate(WORDS):
            chance, words = random.Random(place), vocabulary(language)
            weights = list(itertools.accumulate(1 / n for n in range(1, len(words) + 1)))
            for number in range(SENTENCES):
                text = " ".join(chance.choices(words, cum_weights=weights, k=chance.randint(8, 16)))
                if number % 10 == 0:
                    text += f" {chance.randint(2, 900)} MW"
                copy.write_row((place * SENTENCES + number, text[0].upper() + text[1:]))
    pick = "(place * %(each)s + (hashint4(n * 16 + {}) & 2147483647) %% %(each)s)".format
    db.execute(
        f"""INSERT INTO items (source_id, url, guid, title, summary, body, language, published_at,
                               collected_at, text_status, feed_chars, story_id)
            SELECT source_id, 'https://news.paper' || source_id || '.example/articles/' || n,
                   'entry-' || n, title.words, summary, body, language,
                   at - interval '7 minutes', at,
                   CASE WHEN body IS NOT NULL THEN 'feed'
                        WHEN n %% 5 = 1 THEN 'paywalled' ELSE 'expired' END,
                   length(coalesce(body, summary)),
                   CASE WHEN NOT %(grouped)s THEN NULL WHEN n %% 20 = 0 THEN n / 600 * 600
                        WHEN n %% 20 < 5 THEN n / 20 * 20 + 1 ELSE n END + 1
            FROM (SELECT *, array_position(%(all)s::text[], language) - 1 AS place FROM (
                      SELECT *, (%(turns)s::text[])[1 + source_id %% {len(LANGUAGES)}] AS language
                      FROM (SELECT n, now() - (%(count)s - n) * %(step)s * interval '1 s' AS at,
                                   1 + floor(%(sources)s * (hashint4(-n) & 1048575)::float8 ^ 2
                                             / 1048576::float8 ^ 2)::int AS source_id
                            FROM generate_series(1, %(count)s::int) n OFFSET 0) a) b OFFSET 0) entry
            JOIN (SELECT n AS number, words FROM sentences) title ON title.number = {pick(0)}
            JOIN (SELECT n AS number, words FROM sentences) one ON one.number = {pick(1)}
            JOIN (SELECT n AS number, words || '. ' || lead(words, 1, '') OVER (ORDER BY n) AS words
                  FROM sentences) two ON two.number = {pick(2)}
            JOIN (SELECT n AS number,
                         string_agg(words, '. ') OVER (ORDER BY n ROWS 7 PRECEDING) AS words
                  FROM sentences) rest ON rest.number = {pick(3)},
            LATERAL (SELECT one.words || '. ' || two.words || '.' AS summary) s,
            LATERAL (SELECT CASE WHEN n %% 5 = 0 THEN summary || ' ' || rest.words END AS body) t
            ORDER BY n""",
        {
            "all": list(WORDS),
            "turns": LANGUAGES,
            "each": SENTENCES,
            "count": count,
            "grouped": grouped,
            "sources": sources,
            "step": days * 86400 / max(count, 1),
        },
    )
    db.execute(
        """INSERT INTO search_index
           SELECT id, source_id, search_date(items), collected_at, search_text(items) FROM items"""
    )


def _stories(db: Database) -> None:
    db.execute(
        """INSERT INTO stories (id, stale, items, lead_id, reports, first_at, last_at)
           SELECT story_id, false, count(*), min(id), array_agg(published_at), min(published_at),
                  max(published_at)
           FROM items WHERE story_id IS NOT NULL GROUP BY story_id"""
    )
    db.execute("SELECT setval('stories_id_seq', max(id)) FROM stories")


def _ledger(db: Database, policy: Policy, sources: int, count: int) -> None:
    """Runs that keep the promises, 16 minutes apart: up to 500 robots.txt, then their feeds."""
    batch = min(sources, 500)
    total = -(-count // (2 * batch))
    start = runs.database_time(db) - total * 960
    first = runs.begin(db, "feeds", policy, [], start, 0)
    db.execute(
        """INSERT INTO runs (spider, policy_id, trusted_networks, started_at, clock_set_back)
           SELECT spider, policy_id, trusted_networks, started_at + n * interval '960 s', '0'
           FROM runs, generate_series(1, %s::int) n ORDER BY n""",
        [total - 1],
    )
    db.execute(
        """UPDATE runs
           SET finished_at = started_at + interval '830 s', ending = 'finished', counts = '{}'"""
    )
    rules = one(db, "INSERT INTO robots_texts (digest, body) VALUES (sha256(''), '') RETURNING id")
    db.execute(
        """INSERT INTO requests (run_id, source_id, kind, method, url, host, headers, robots_id,
                                 started_at, finished_at, address, status, bytes, answer_headers)
           SELECT %(first)s + run, CASE WHEN feed THEN source END,
                  CASE WHEN feed THEN 'feed' ELSE 'robots' END, 'GET',
                  'https://' || host || CASE WHEN feed THEN '/feed.xml' ELSE '/robots.txt' END,
                  host, (SELECT jsonb_build_object('user-agent', %(agent)s::text)),
                  CASE WHEN feed THEN %(rules)s END, at, at + interval '0.1 s', '93.184.215.14',
                  CASE WHEN feed THEN 200 ELSE 404 END, CASE WHEN feed THEN 24000 ELSE 0 END, '{}'
           FROM (SELECT n / (2 * %(batch)s) AS run, n %% (2 * %(batch)s) AS place
                 FROM (SELECT generate_series(0, %(count)s::int - 1) AS n) numbers OFFSET 0) a,
                LATERAL (SELECT place >= %(batch)s AS feed,
                                1 + (run * %(batch)s + place %% %(batch)s) %% %(sources)s
                                    AS source) b,
                LATERAL (SELECT 'news.paper' || source || '.example' AS host,
                                to_timestamp(%(start)s + run * 960 + place * 0.8::float8
                                             + feed::int * 11 + 1) AS at) c""",
        {
            "first": first,
            "batch": batch,
            "count": count,
            "sources": sources,
            "start": start,
            "rules": rules,
            "agent": policy.user_agent,
        },
    )
