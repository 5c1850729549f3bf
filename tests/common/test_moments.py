from datetime import datetime, timedelta

import pytest

from aubebot.common.errors import AubeBotError
from aubebot.common.moments import read_moment

SAME = {
    "yesterday": ["hier", "Yesterday", "včera"],
    "today": ["Today", "aujourd’hui"],
    "7d": ["7j", "7 jours", "il y a 1 semaine", "1w ago"],
    "2027-01-25": ["25/01/2027", "01/25/2027", "25. 1. 2027", "25 janv. 2027", "20270125"],
    "2027-01-04T08:30": ["4.1.2027 8:30", "4 janvier 2027 à 8h30", "2027-01-04 08:30:00"],
    "2027-01-04T08:30Z": ["2027-01-04 08:30 UTC", "2027-01-04T09:30+01:00"],
}


@pytest.mark.parametrize("plain", SAME)
def test_times_as_people_type_them(plain):
    for typed in SAME[plain]:
        assert abs(read_moment(typed, False) - read_moment(plain, False)) < timedelta(minutes=1)


def test_a_day_ends_at_the_next_midnight():
    assert read_moment("04/04/2027", end_of_day=True) == datetime(2027, 4, 5).astimezone()


def test_an_ambiguous_date_is_named():
    with pytest.raises(AubeBotError, match=r"ambiguous.*2027-01-04.*day.*2027-04-01"):
        read_moment("04/01/2027", False)


@pytest.mark.parametrize("typed", ["", "soon", "3 ages", "31/02/2027", "4 jui 2027", "999999999y"])
def test_what_is_no_time_is_refused(typed):
    with pytest.raises(AubeBotError, match="not a time"):
        read_moment(typed, False)


def test_an_hour_alone_is_of_today():
    assert read_moment("3:12", end_of_day=False) == read_moment("today 03:12", end_of_day=False)
