from datetime import datetime

from tests.support.content import publish
from tests.support.desk import text_of


def test_the_audit_answers_a_sites_owner(robot, client, web, site):
    robot.sql("UPDATE sources SET state = 'paused'")
    other = web.site()
    robot.add(publish(site, long=2), publish(other, long=1))
    robot.crawl()
    assert "no breach" in client.get("/audit").text

    names = "flux.journal.example", site.host
    robot.sql("UPDATE requests SET host = %s WHERE host = %s", *names)
    robot.sql("UPDATE requests SET url = replace(url, %s, host)", site.host)
    french = client.get("/audit?host=journal.example", headers={"Accept-Language": "fr"})
    assert "0,02 seconde" in text_of(french, "//li[@id='gap']")
    assert robot.policy.user_agent in text_of(french)
    assert "40 entrées" in text_of(french, "//li[@id='forty']")
    assert "flux.journal.example" in text_of(french) and other.host not in french.text

    night = datetime(2026, 3, 1, 3, 12, 7).astimezone()
    robot.sql("UPDATE requests SET started_at = %s WHERE kind = 'feed'", night)
    answer = client.get("/audit?host=journal.example&since=2026-03-01+03:10&until=2026-03-01+03:15")
    listed = text_of(answer, "//ol[contains(@class, 'requests')]/li")
    assert listed.startswith("1 Mar 03:12:07") and listed.count("http") == 1
    minute = client.get("/audit?since=2026-03-01+03:12&until=2026-03-01+03:12")
    assert text_of(minute, "//ol[contains(@class, 'requests')]").count("1 Mar 03:12:07") == 2

    robot.sql("UPDATE requests SET headers = '{}'")
    assert "breached" in text_of(client.get("/audit?since=7d"), "//li[@id='identity']")
