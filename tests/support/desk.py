"""`aubebot desk` on a free port, a browser for it, and an invented morning to show."""

import shutil
import subprocess
from contextlib import contextmanager
from urllib.request import HTTPCookieProcessor, build_opener

from lxml import html

from aubebot.newsroom.stories.grouping import group_new
from tests.support.collected import item, source
from tests.support.robot import BIN

COPIED = "La machine de 16 mètres repose à 55 mètres de fond, là où le courant ne faiblit jamais."
_LOOPBACK_ONLY = "MAP desk.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_PAPERS = {
    "echo": ("L’Écho des Îles", "fr"),
    "marine": ("Marine Power Weekly", "en"),
    "ouest": ("Courrier de l’Ouest Marin", "fr"),
    "watt": ("Watt & Volt", "fr"),
    "technik": ("Technik am Morgen", "de"),
}
# Story, paper, hours ago, title, summary, other columns.
_MORNING = [
    (1, "echo", 5, "L’hydrolienne de Kervaro livre ses premiers 2,4 MW à l’île",
     "Raccordée dimanche, l’hydrolienne de Kervaro fournit 2,4 MW et couvre la moitié des besoins "
     "de l’île.",
     {"body": f"Raccordée dimanche, l’hydrolienne de Kervaro fournit 2,4 MW.\n\n{COPIED}\n\n"
              "La centrale au fioul ne tournera plus qu’aux heures d’étale."}),
    (1, "marine", 4, "Kervaro tidal turbine feeds 2.4 MW to island grid",
     "The seabed turbine reached full power on its second tide, and the diesel plant stood idle.",
     {"text_status": "paywalled", "text_reason": "isAccessibleForFree is false"}),
    (1, "watt", 3, "Kervaro : l’hydrolienne de 2,2 MW tient ses promesses",
     "Le bureau de contrôle a mesuré 2,2 MW en moyenne sur les trois premières marées.",
     {"text_status": "expired"}),
    (1, "echo", 2, "Kervaro : le bac reprend ses horaires d’hiver",
     "Deux traversées par jour jusqu’aux vacances, au départ de la cale nord.", {}),
    (2, "technik", 1, "Gezeitenturbine vor Kervaro liefert 2,4 MW",
     "Die Insel spart damit einen Großteil ihres Diesels.",
     {"text_status": "reserved", "text_reason": "tdm-reservation: 1"}),
    (3, "ouest", 7, "Une batterie de sable chauffe 900 logements à Valbrume",
     "Le silo garde sa chaleur trois semaines.", {}),
    (3, "watt", 6, "Valbrume stocke ses énergies d’été dans du sable",
     "Le réseau de chaleur alimente 900 logements.", {}),
    (4, "marine", 9, "Sail cargo ship completes its tenth crossing on schedule",
     "It burned 85% less fuel than a motor vessel.", {}),
]  # fmt: skip


def morning(db):
    """Stories 1 and 2 tell one fact, and the ferry does not belong in the first."""
    papers = {
        key: source(db, name, url=f"https://{key}.example/feed.xml", tags=["énergie"])
        for key, (name, _) in _PAPERS.items()
    }
    db.execute("INSERT INTO stories (stale) SELECT true FROM generate_series(1, 4)")
    for story, paper, hours, title, summary, columns in _MORNING:
        columns = {"summary": summary, "language": _PAPERS[paper][1], "story_id": story} | columns
        item(db, title, papers[paper], hours, **columns)
    db.execute("UPDATE items SET page_url = url")
    group_new(db)


class Address(str):
    """A desk's address, without the last slash. `link` is what it printed, secret included."""

    def __new__(cls, link):
        address = super().__new__(cls, link.partition("?")[0].rstrip("/"))
        address.link = link
        return address


def sign_in(page, desk, name="Editor A"):
    """Open the desk's link in a browser, and give a name."""
    page.goto(desk.link)
    page.locator("#editor").fill(name)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def press(page, name):
    """Press a button, and wait for the page that it leads to."""
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).first.click()


def post_as(client, path, **form):
    form["csrf_token"] = client.get_cookie("desk_token").value
    return client.post(path, data=form, follow_redirects=True)


def text_of(answer, selector="//main"):
    """What a page says there, on one line."""
    found = html.fromstring(answer.text).xpath(selector)
    return " ".join(" ".join(part.text_content() for part in found).split())


def opener(desk):
    """An `urlopen` that has come in by the desk's link."""
    browser = build_opener(HTTPCookieProcessor())
    browser.open(desk.link.replace("/?", "/name?")).close()
    return browser.open


@contextmanager
def running_desk(robot, *options):
    command = [BIN / "aubebot", "desk", "--port", "0", *options]
    with subprocess.Popen(
        command, env=robot.env, cwd=robot.folder, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield Address(process.stdout.readline().split()[-1])
        finally:
            process.terminate()
            assert process.wait(30) == 0


@contextmanager
def browser_page(**options):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=[f"--host-resolver-rules={_LOOPBACK_ONLY}"],
        )
        try:
            page = browser.new_page(**options)
            page.set_default_timeout(60_000)
            yield page
        finally:
            browser.close()
