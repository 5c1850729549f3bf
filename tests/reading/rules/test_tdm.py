import json
import re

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
