from tests.support.content import PAID, PARAGRAPHS, article, publish
from tests.support.web import redirect


def test_a_paid_text_reaches_no_table_log_or_export(robot, site, tmp_path):
    robot.add(publish(site, short=2))
    site["/articles/1"] = article("Zanzibar", head=PAID)
    export = tmp_path / "new.jsonl"
    log = robot.crawl("-L", "DEBUG", "-O", export, "-s", "FEED_EXPORT_FIELDS=body").stderr
    paid, free = robot.items()
    assert (paid.text_status, paid.body, paid.summary) == ("paywalled", None, "A short summary.")
    assert "isAccessibleForFree" in paid.text_reason
    assert free.text_status == "page"
    tables = robot.column("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    rows = [robot.column(f"SELECT t::text FROM {table} t") for table in tables]
    assert "Zanzibar" not in str(rows) + log + export.read_text()


def test_an_undeclared_wall_and_pages_that_are_not_the_article(robot, site):
    robot.add(publish(site, short=4))
    opening = f"<h1>Report</h1><p>{PARAGRAPHS[0]} Zanzibar will pay for the sec</p>"
    site["/articles/1"] = f'{opening}<div><b>990 Ft</b> <a href="/elofizetes">Kérem</a></div>'
    site["/articles/2"] = f"<h1>Pagina niet gevonden</h1><p>{PARAGRAPHS[0]}</p>"
    site["/articles/3"], site["/"] = redirect("/"), article()
    robot.crawl()
    found = [(item.text_status, bool(item.body)) for item in robot.items()]
    assert found == [("paywalled", False), ("failed", False), ("failed", False), ("page", True)]
