import csv
import io
import json

import feedparser
import pytest

from tests.support.collected import item

TITLES = ['=HYPERLINK("https://a.example")', "-5 % ; été;=1+1", 'A "crane" <b> & co\u2028']


@pytest.fixture
def stocked(robot):
    for hours, title in enumerate(TITLES):
        item(robot.db, title, hours_ago=hours, summary="Short.", body="Working text. " * 3000)
    robot.sql("UPDATE items SET url = NULL, published_at = NULL WHERE id = 3")
    return robot


def test_csv_is_safe_in_a_spreadsheet(stocked):
    stocked.cli("export", "--body", "-o", "items.csv")
    written = (stocked.folder / "items.csv").read_bytes()
    assert written.startswith(b"\xef\xbb\xbfid,")
    rows = list(csv.DictReader(io.StringIO(written.decode("utf-8-sig"), newline="")))
    assert [row["title"] for row in rows] == ["'" + TITLES[0], "'-5 % ; été; =1+1", TITLES[2]]
    assert all(30_000 < len(row["body"]) < 32_767 for row in rows)


def test_jsonl_is_exact_and_filtered(stocked):
    lines = stocked.cli("export", "--format", "jsonl").stdout.splitlines()
    assert [json.loads(line)["title"] for line in lines] == TITLES
    (line,) = stocked.cli("export", "--format", "jsonl", "cranes").stdout.splitlines()
    assert json.loads(line)["published_at"] is None


def test_atom_is_read_back(stocked):
    feed = feedparser.parse(io.BytesIO(stocked.cli("export", "--format", "atom").stdout.encode()))
    assert (feed.version, feed.bozo) == ("atom10", False)
    assert [entry.title for entry in feed.entries] == [title.strip() for title in TITLES]
    assert len({entry.id for entry in feed.entries}) == 3


@pytest.mark.parametrize("form", ["csv", "jsonl", "atom"])
def test_the_text_leaves_only_when_asked_for(stocked, form):
    assert "Working text" not in stocked.cli("export", "working", "--format", form).stdout
    assert "Working text" in stocked.cli("export", "--format", form, "--body").stdout


def test_a_failed_export_leaves_the_file_as_it_was(stocked):
    (stocked.folder / "kept.csv").write_text("kept")
    assert "nowhere" in stocked.cli("export", "--tag", "nowhere", "-o", "kept.csv", code=1).stderr
    assert (stocked.folder / "kept.csv").read_text() == "kept"
    assert "Cannot write" in stocked.cli("export", "-o", "absent/new.csv", code=1).stderr


def test_every_format_says_who_wrote_and_what_a_notice_holds(robot):
    facts = {"authors": ["=Zoé", "Jan"], "categories": ["Mer"], "publisher": "Port Matin"}
    facts |= {"reference": "MC12/2026", "ends_on": "2026-09-30", "attachments": ["Mapa.pdf"]}
    item(robot.db, "Crane", updated_at="2026-09-04 08:00Z", **facts)
    assert json.loads(robot.cli("export", "--format", "jsonl").stdout).items() >= facts.items()
    (row,) = csv.DictReader(io.StringIO(robot.cli("export").stdout))
    assert (row["authors"], row["ends_on"]) == ("'=Zoé, Jan", "2026-09-30")
    atom = robot.cli("export", "--format", "atom").stdout
    (entry,) = feedparser.parse(io.BytesIO(atom.encode())).entries
    assert [author.name for author in entry.authors] == facts["authors"]
    assert (entry.source.title, entry.tags[0].term) == ("Port Matin", "Mer")
    assert entry.updated == "2026-09-04T08:00:00+00:00"
    assert "MC12/2026" in atom and "Mapa.pdf" in atom
