"""A job's wait, language, time zone, screen and GraphQL queries."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from aubebot.evidence import graphql
from tests.evidence.package import Package
from tests.evidence.shown import PROSE, Shown, capture_all, colour

WHO = f"""{PROSE}<p id=p></p><script>p.textContent = [navigator.language, innerWidth,
    Intl.DateTimeFormat().resolvedOptions().timeZone, navigator.maxTouchPoints].join(" ");
    setTimeout(() => p.append(" late"), 7000)</script>"""
TOO_WIDE = "".join(
    f"<div style='width: 780px; height: 900px; background: rgb{colour(n)}'>Row</div>"
    for n in range(4)
)
SHOP = """<p id=p>Price: </p><script>for (const query of QUERIES) fetch("/graphql", {method: "POST",
    headers: {"Content-Type": "application/json"}, body: JSON.stringify({query})})
    .then(answer => answer.text()).then(text => p.append(text))</script>"""


def test_a_job_sets_its_wait_language_time_zone_and_screen(server, tmp_path):
    options = "--wait 8 --browser-language pt-BR --timezone America/Sao_Paulo --screen phone"
    shown, site = capture_all(server, tmp_path, {"who": WHO, "wide": TOO_WIDE}, {}, options.split())
    assert "pt-BR 390 America/Sao_Paulo 1 late" in shown["who"].dom
    assert shown["who"].picture().size == (780, 1688)
    assert (shown["wide"].outcome, shown["wide"].heights(4, x=770)) == ("captured", [900] * 4)
    [visit] = site.visits_to("/who")
    assert visit.headers["accept-language"].startswith("pt-BR")
    assert visit.headers["user-agent"].startswith("ProvenaExtract/")
    assert Package(tmp_path / "out.wacz").job["browser"] == {
        "screen": "phone",
        "window": [390, 844],
        "language": "pt-BR",
        "timezone": "America/Sao_Paulo",
        "wait_seconds": 8,
        "graphql_queries": False,
    }


@pytest.fixture
def shop():
    """Its address, and the queries that it was sent."""
    pages = {"/reads": ["{ price }", "query Tax { tax }"], "/writes": ["mutation { buy }"]}
    posted = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(SHOP.replace("QUERIES", json.dumps(pages.get(self.path))))

        def do_POST(self):
            posted.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["query"])
            self.answer("R$ 99 " if "price" in posted[-1] else "R$ 9 ")

        def answer(self, text):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(text.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", posted
        server.shutdown()


def test_a_job_may_allow_queries_but_no_mutation(robot, shop, tmp_path):
    origin, posted = shop
    urls = f"{origin}/reads", f"{origin}/writes"
    told = robot.cli("capture", *urls, "--graphql-queries", "--out", "out.wacz", code=1)
    assert "1 captured, 1 partial" in told.stderr
    assert posted == ["{ price }", "query Tax { tax }"]
    package = Package(tmp_path / "out.wacz")
    assert "Price: R$ 99 R$ 9" in Shown(package, package.pages[0]).dom
    assert package.job["browser"]["graphql_queries"] is True
    assert b'{"query":"{ price }"}' in gzip.decompress(package.files["archive/data.warc.gz"])
    assert robot.column("SELECT kind FROM requests WHERE method = 'POST'") == ["query"] * 2
    robot.cli("audit")


@pytest.mark.parametrize(
    ("body", "reads"),
    [
        ('{"query": "query A { ...f } fragment f on Q { a(x: \\"mutation { b }\\") }"}', True),
        ('[{"query": "{ a }"}, {"query": "{ mutation }", "variables": {}}]', True),
        ('[{"query": "{ a }"}, {"query": "mutation { b }"}]', False),
        ('{"query": "query A { a } mutation B { b }", "operationName": "A"}', False),
        ('{"query": "# query\\n,mutation{b}"}', False),
        ('{"query": "mutation { b }", "query": "{ a }"}', False),
        ('{"query": "subscription { a }"}', False),
        ('{"extensions": {"persistedQuery": {"sha256Hash": "ab"}}}', False),
        ('{"query": "{ a }", "id": "stored-mutation"}', False),
        ('{"query": "red shoes"}', False),
        ("[]", False),
        ("[" * 100_000, False),
    ],
    ids=lambda value: str(value)[:40],
)
def test_only_a_document_of_queries_counts_as_reading(body, reads):
    assert graphql.is_query("https://example.org/g", "application/json", body.encode()) == reads


def test_a_mutation_in_the_address_is_seen():
    url = "https://example.org/g?query=mutation%7Bbuy%7D"
    assert graphql.has_mutation(url) and not graphql.has_mutation("https://e.org/?query=mutation")
    assert not graphql.is_query(url, "application/json", b'{"query": "{ a }"}')
