import re

import pytest
from babel.messages.extract import extract_from_dir

from aubebot.newsroom.desk.languages import catalogues
from tests.support.desk import text_of
from tests.support.robot import ROOT

TEMPLATES = "newsroom/desk/templates/**.html"


@pytest.fixture(scope="module")
def used():
    """Each message in the code and the templates, with a file that has it."""
    found = extract_from_dir(
        ROOT / "aubebot",
        [("**.py", "python"), (TEMPLATES, "jinja2")],
        {TEMPLATES: {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}},
    )
    return {message: file for file, _, message, _, _ in found}


@pytest.fixture(scope="module")
def french():
    return [message for catalogue in catalogues("fr") for message in catalogue if message.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)[:2]


def test_every_message_has_its_french(used, french):
    done = {message.id for message in french if all(forms(message.string)) and not message.fuzzy}
    missing = [f"{file}: {message!r}" for message, file in used.items() if message not in done]
    assert not missing, "\n".join(missing)


def test_the_catalogues_hold_nothing_unused_or_contradictory(used, french):
    assert [message.id for message in french if message.id not in used] == []
    last = {message.id: message.string for message in french}
    assert [message.id for message in french if message.string != last[message.id]] == []


def test_the_french_shows_the_same_values(french):
    def values(text):
        return set(re.findall(r"%(?:\(\w+\)s)?", forms(text)[-1].replace("%%", "")))

    assert [one.id for one in french if values(one.id) != values(one.string)] == []


@pytest.mark.parametrize(
    ("asked", "code"),
    [
        ("fr-CA,en;q=0.8", "fr"),
        ("de,fr;q=0.7,en;q=0.3", "fr"),
        ("en-GB,fr;q=0.9", "en"),
        ("", "en"),
    ],
)
def test_the_browser_chooses_the_language(client, asked, code):
    assert f'<html lang="{code}">' in client.get("/name", headers={"Accept-Language": asked}).text


def test_the_switch_overrules_the_browser_and_stays_on_the_desk(client, post):
    assert "Votre nom" in post("/language", language="fr", back="/name").text
    assert "Votre nom" in client.get("/name", headers={"Accept-Language": "en"}).text
    for elsewhere in ("//other.example", "/\\other.example", "https://other.example", "/\t/a"):
        assert post("/language", language="en", back=elsewhere).history[0].location == "/"


def test_french_counts_take_the_french_plural(client):
    def count(words):
        found = client.get("/search", query_string={"q": words}, headers={"Accept-Language": "fr"})
        return text_of(found, "//p[@role='status']")

    assert (count("bac"), count("Valbrume")) == ("1 résultat", "2 résultats")


def test_no_message_hides_in_an_f_string_where_it_would_not_be_found():
    hidden = [
        path.name
        for path in (ROOT / "aubebot").rglob("*.py")
        if re.search(r"\{(_|ngettext)\(['\"]", path.read_text())
    ]
    assert hidden == []


def test_the_french_adds_no_markup(french):
    """A template takes a message for HTML, so a quotation mark would end an attribute."""

    def markup(text):
        return set(re.findall('["<>&]', "".join(forms(text))))

    assert [one.id for one in french if markup(one.string) - markup(one.id)] == []
