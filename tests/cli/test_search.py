from tests.support.collected import item, source


def test_search_prints_marked_excerpts_and_takes_minus_words(robot):
    port = source(robot.db, "Écho\x1b[2J du Port", tags=["mer"])
    item(robot.db, "Marées", port, summary="L'énergie des marées.", language="fr")
    item(robot.db, "Énergie nucléaire", port, language="fr")
    printed = robot.cli("search", "energies", "-nucleaire", "--tag", "mer", "-n5").stdout
    assert "L'**énergie** des marées." in printed
    assert "nucléaire" not in printed and "\x1b" not in printed
    found = robot.json("search", "energies", "--since", "yesterday", "--until", "today")
    assert [row["title"] for row in found] == ["Énergie nucléaire", "Marées"]
    assert robot.json("search", "zeppelin") == []


def test_a_bad_filter_is_named(robot):
    assert "01/02/2026" in robot.cli("search", "x", "--since", "01/02/2026", code=2).stderr
    assert "French" in robot.cli("search", "x", "--language", "French", code=2).stderr
