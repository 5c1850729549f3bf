import pytest

from aubebot.reading.language import detect_language, language_code

HEADLINES = {
    "fr": "Le réseau de chaleur s’étend à l’hôpital",
    "en": "THE LIBRARY LENDS OUT HEAT CAMERAS",
    "de": "Nachtbusse fahren künftig mit Batterien",
    "pt": "A biblioteca empresta câmaras térmicas aos moradores",
    "es": "Los autobuses nocturnos pasan a las baterías",
    "it": "La turbina supera il suo primo inverno",
    "cs": "Nová čistička šetří třetinu energie",
    "pl": "Nocne autobusy przechodzą na baterie",
}


@pytest.mark.parametrize("code", HEADLINES)
def test_a_headline_is_enough(code):
    assert detect_language(HEADLINES[code]) == code


@pytest.mark.parametrize("text", ["", "2026-03-10 12:00", "v1.2", "\x00\ud800\n"])
def test_no_guess_without_words(text):
    assert detect_language(text) is None


def test_declared_languages():
    assert {language_code(name) for name in (" fr-FR", "FR_fr", "fra", "Français")} == {"fr"}
    assert language_code("cz") == "cs"
    assert {language_code(name) for name in ("", "und", "x-default", "{{lang}}")} == {None}
