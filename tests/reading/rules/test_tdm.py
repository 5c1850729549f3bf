import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aubebot.reading.rules.tdm import reservation_signal
from aubebot.reading.rules.tdmrep import SiteRules


@given(st.text("ab/*", max_size=6), st.booleans(), st.text("ab/", max_size=6))
def test_a_location_matches_as_in_robots_txt(pattern, anchored, path):
    location = f"/{pattern}{'$' * anchored}"
    rules = SiteRules(json.dumps([{"location": location, "tdm-reservation": 1}]).encode())
    expected = re.match(location.replace("*", ".*"), f"/{path}")
    assert bool(rules.reserves(f"http://paper.test/{path}")) == bool(expected)


@given(st.binary(max_size=40) | st.sampled_from([b"[" * 100_000, b"[1, {}]", b'{"location": 1}']))
def test_what_is_no_tdmrep_json_reserves_nothing(body):
    assert SiteRules(body).reserves("http://paper.test/") is None


def test_noai_binds_the_robot_that_it_names():
    def signal(*values):
        return reservation_signal({"x-robots-tag": values}, None, "AubeBot")

    assert signal("other: noindex, noai") is None
    assert signal("other: noindex", "noai")
    assert signal("aubebot: noai")
    assert signal("max-snippet: 20, noai")


@pytest.mark.parametrize(
    "text",
    [
        '{"tdm-reservation": 1}',
        '[{"tdm-reservation": "1", "tdm-policy": "https://paper.test/terms"}]',
        '\ufeff[{"location": "/", "tdm-reservation": true}]',
        '{"rules": [{"Location": "news/", "TDM_Reservation": 1}]}',
        '{"/free/": {"tdm-reservation": 0}, "/news/": {"tdm-reservation": 1}}',
        '[{"location": ["/a", "https://paper.test/news/*"], "tdm-reservation": 1}]',
        '[{"tdm-reservation": 0}, {"location": "/news", "tdm-reservation": 1}]',
        '[{"location": "/free", "tdm-reservation": 0}, {"location": "/", "tdm-reservation": 1},]',
        "// ours\n[{location: '/', 'tdm-reservation': 1}]",
    ],
)
def test_a_file_whose_meaning_is_plain_is_obeyed(text):
    assert SiteRules(text.encode()).reserves("http://paper.test/news/1")


@pytest.mark.parametrize(
    "text",
    [
        '{"tdm-reservation": 0}',
        '[{"location": "/photos/", "tdm-reservation": 1},]',
        '{"/photos/": {"tdm-reservation": 1}}',
        '<html>Write {"tdm-reservation": 1} in the file.</html>',
    ],
)
def test_and_so_is_one_that_plainly_leaves_a_page_free(text):
    assert SiteRules(text.encode()).reserves("http://paper.test/news/1") is None
