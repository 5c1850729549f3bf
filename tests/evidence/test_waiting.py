"""Pages that take their time, and pages that never stop."""

import itertools
import json

import pytest

from tests.evidence.shown import PROSE, capture_all
from tests.support.web import Reply, gaps

POLL = """<p id=p>WORDS</p><script>const poll = async () => {
    const answer = await (await fetch(ADDRESS)).json();
    if (answer.price) p.textContent = answer.price; else setTimeout(poll, 200) }; poll()</script>"""
PAGES = {
    "poll": POLL.replace("WORDS", "Aguarde...").replace("ADDRESS", "'/status'"),
    "silent-poll": PROSE
    + POLL.replace("WORDS", "").replace("ADDRESS", "`/job?${self.n = ~~self.n + 1}`"),
    "loader": """<p id=p>Carregando</p>
        <script>setTimeout(() => p.textContent = "R$ 99", 3000)</script>""",
    "spinner": f"""{PROSE}<style>@keyframes turn {{ to {{ rotate: 1turn }} }}</style>
        <p id=p><i class=spinner style="display: block; width: 30px; height: 30px;
        animation: turn 1s infinite"></i></p><script>const began = Date.now();
        setInterval(() => Date.now() > began + 7000 && (p.innerText = "R$ 99"), 500)</script>""",
    "curtain": f"""{PROSE}<div id=c style="position: fixed; inset: 0; background: red; z-index: 1">
        </div><script>setTimeout(() => c.replaceWith("R$ 99"), 6500)</script>""",
    "growing": f"""{PROSE}<script>let n = 0; const timer = setInterval(() => {{
        document.body.append(++n < 8 ? "more " : "R$ 99");
        if (n == 8) clearInterval(timer) }}, 900)</script>""",
    "restless": f"""{PROSE}<h2>Loading the dishwasher</h2><p id=clock></p><p>R$ 99
        <div style="height: 1500px"></div><script>
        setInterval(() => clock.textContent = new Date().toISOString(), 100);
        setInterval(() => fetch("/news").then(answer => answer.json()), 700);
        setTimeout(() => location = "/expired", 600000)</script>""",
}


def ready_after(count, waiting):
    answers = itertools.chain([waiting] * count, itertools.repeat({"price": "R$ 99"}))
    return lambda visit: Reply(json.dumps(next(answers)))


@pytest.fixture(scope="module")
def taken(server, tmp_path_factory):
    others = {
        "/status": ready_after(3, {}),
        "/news": "[]",
        "/job?31": '{"price": "R$ 99"}',
    } | {f"/job?{n}": '{"status": "pending"}' for n in range(31)}
    return capture_all(server, tmp_path_factory.mktemp("waiting"), PAGES, others)


@pytest.mark.parametrize("name", PAGES)
def test_the_content_is_waited_for_and_nothing_else(taken, name):
    page = taken[0][name]
    assert (page.outcome, page.warnings, page.record["limits"]) == ("captured", {}, {})
    assert "R$ 99" in page.dom and "R$ 99" in page.pdf_text


def test_a_page_polls_once_a_second_at_most(taken):
    polls = taken[1].visits_to("/status")
    assert len(polls) == 4 and min(gaps(polls)) >= 1


def test_a_page_that_is_never_ready_is_partial_and_names_the_limit(server, tmp_path):
    pages, others = {"poll": PAGES["poll"]}, {"/status": "{}"}
    shown, _ = capture_all(server, tmp_path, pages, others, ("--page-seconds", 4))
    page = shown["poll"]
    assert page.outcome == "partial" and page.record["limits"] == {"page_seconds": 4}
    assert page.warnings == {"limit": None, "waiting": "Aguarde..."}
