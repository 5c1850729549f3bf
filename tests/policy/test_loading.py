import math
import re

import pytest

from aubebot.common.errors import AubeBotError
from aubebot.policy import Policy, load_policy
from aubebot.policy.loading import SHIPPED
from tests.support.robot import ROOT


def test_the_manual_has_every_key_and_variable():
    manual = (ROOT / "docs/policy.md").read_text()
    code = "".join(file.read_text() for file in (ROOT / "aubebot").rglob("*.py"))
    names = [*load_policy("aubebot").as_json(), *re.findall(r"AUBEBOT_\w*[A-Z]\b", code)]
    assert {name for name in names if f"`{name}`" not in manual} == set()


def test_a_policy_extends_another_as_windows_saves_it(tmp_path):
    (tmp_path / "parent.toml").write_text('extends = "praha-x"\npages_total = 7')
    (tmp_path / "mine.toml").write_bytes(
        b'\xef\xbb\xbfextends = "parent.toml"\r\nhost_gap_seconds = 0.5\r\n'
    )
    policy = load_policy(str(tmp_path / "mine.toml"))
    assert (policy.host_gap_seconds, policy.pages_total, policy.items_per_read) == (
        0.5,
        7,
        math.inf,
    )


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("host_gap = 2", "unknown key host_gap"),
        ("host_gap_seconds = -1", "host_gap_seconds"),
        ("host_gap_seconds = nan", "host_gap_seconds"),
        ("pages_total = true", "pages_total"),
        ("items_per_read = 0", "items_per_read"),
        ('user_agent = "AubeBot\\r\\nCookie: x"', "user_agent"),
        ('token = "Two words"', "token must be"),
        ('spiders = ["everything"]', "spiders"),
        ('timezone = "Europe/Atlantis"', "timezone must be a time zone"),
        ('timezone = "Europe"', "timezone"),
        ('timezone = "../../etc/passwd"', "timezone"),
        ("timezone = 1", "timezone"),
        ('sitemaps = "yes"', "sitemaps"),
        ("text_seconds = 0", "text_seconds"),
        ("tdm = ", "line 2"),
    ],
)
def test_a_bad_value_is_named(tmp_path, line, named):
    (tmp_path / "p.toml").write_text(f'extends = "aubebot"\n{line}\n')
    with pytest.raises(AubeBotError, match=named):
        load_policy(str(tmp_path / "p.toml"))


@pytest.mark.parametrize("name", SHIPPED)
def test_a_recorded_policy_reads_back_the_same(name):
    assert Policy.from_values(load_policy(name).as_json()) == load_policy(name)
