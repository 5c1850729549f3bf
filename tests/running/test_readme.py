"""The README's commands, as they stand there, with its example hosts moved to loopback."""

import re
import subprocess

from tests.support.content import article, entry, feed
from tests.support.receivers import mailbox
from tests.support.robot import BIN, ROOT, clean_environment


def walk_through(home_page, mail_address):
    section = (ROOT / "README.md").read_text().partition("## From a home page")[2]
    script = "".join(re.findall(r"(?s)```sh\n(.*?)```", section.partition("\n## ")[0]))
    for example, here in (
        (r"\.venv/bin", str(BIN)),
        (r"https://gazette\.example/", home_page),
        (r"mailtos://[^']+", mail_address),
    ):
        script, replaced = re.subn(example, here, script)
        assert replaced == 1, example
    return script


def test_from_a_home_page_to_the_mailbox(server, site, tmp_path):
    site["/"] = '<!doctype html><link rel="alternate" type="application/rss+xml" href="/rss">'
    site["/rss"] = feed([entry(1, title="Une hydrolienne alimente l'île"), entry(2)])
    site["/articles/1"] = site["/articles/2"] = article()
    env = clean_environment() | {
        "HOME": str(tmp_path),
        "AUBEBOT_DATABASE_URL": server.new_database(),
    }
    with mailbox() as box:
        command = ["bash", "-ec", walk_through(site.url("/"), box.url)]
        subprocess.run(command, cwd=tmp_path, env=env, check=True, timeout=300)
    _test_message, alert = (mail.get_body().get_content() for mail in box.mails)
    assert site.url("/articles/1") in alert and site.url("/articles/2") not in alert
    assert all(visit.headers["user-agent"].startswith("QuayBot") for visit in site.visits)
    assert "Quay Courier" in (tmp_path / "robot.html").read_text()
