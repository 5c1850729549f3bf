"""PostgreSQL's CPU to index an item of 1.5 KB for search, against a stemmed tsvector."""

import random
from pathlib import Path

from benchmarks._installation import installation
from benchmarks._large import vocabulary
from tests.support.collected import source

ITEMS = 5000
WAYS = {
    "no index": "ALTER TABLE items DISABLE TRIGGER search_rows",
    "search_index": "SELECT",
    "stemmed tsvector": """ALTER TABLE items DISABLE TRIGGER search_rows,
                               ADD words tsvector GENERATED ALWAYS AS
                                   (to_tsvector('french', title || ' ' || body)) STORED;
                           CREATE INDEX ON items USING gin (words)""",
}
INSERT = """INSERT INTO items (source_id, title, summary, body, collected_at, text_status)
            VALUES (1, left(%(text)s, 70), left(%(text)s, 600), %(text)s, now(), 'feed')"""


def main(shared: Path) -> None:
    words = vocabulary("fr")
    drawn = random.Random(1).choices(
        words, [1 / n for n in range(1, len(words) + 1)], k=260 * ITEMS
    )
    texts = [", ".join(" ".join(drawn[k : k + 13]) for k in range(n, n + 260, 13))[:1500]
             for n in range(0, len(drawn), 260)]  # fmt: skip
    for way, set_up in WAYS.items():
        with installation() as robot:
            db = robot.db
            source(db)
            db.execute(set_up)

            def cpu_ms(pid=db.info.backend_pid):
                return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e6 / ITEMS

            start = cpu_ms()
            db.cursor().executemany(INSERT, [{"text": text} for text in texts])
            inserted = cpu_ms()
            db.execute("UPDATE items SET story_id = id")
            print(
                f"{way:17} insert {inserted - start:.3f} ms, regroup {cpu_ms() - inserted:.3f} ms"
            )
            indexed = robot.column("SELECT count(*) FROM search_index")[0]
            assert indexed == (ITEMS if way == "search_index" else 0)
