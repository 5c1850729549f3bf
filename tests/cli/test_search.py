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


def test_times_are_typed_and_shown_in_the_policys_zone(robot):
    robot.env["TZ"] = "America/New_York"
    robot.set_policy(timezone="Europe/Prague")
    item(robot.db, "Crane at night", published_at="2026-09-02 22:30Z")
    assert "2026-09-03 00:30" in robot.cli("search", "crane", "--since", "2026-09-03").stdout
    assert "2026-09-03 00:30:00" in robot.cli("export").stdout
    assert robot.json("search", "crane")[0]["date"] == "2026-09-03T00:30:00+02:00"
    assert robot.json("search", "crane", "--until", "2026-09-02") == []


def test_a_day_without_a_time_is_that_day_in_any_zone(robot):
    robot.env["TZ"] = "America/New_York"
    item(robot.db, "Crane", published_at="2026-09-02 22:00Z", published_on="2026-09-03")
    day = ("--since", "2026-09-03", "--until", "2026-09-03")
    assert "\n  2026-09-03 · " in robot.cli("search", "crane", *day).stdout
    assert ",Crane,,,2026-09-03," in robot.cli("export", "--collected-since", "2h").stdout
