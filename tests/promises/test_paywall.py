from tests.support.content import PAID, article, publish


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
