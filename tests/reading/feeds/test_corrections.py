import pytest

from aubebot.reading.feeds.corrections import is_correction
from tests.support.content import LONG_TEXT


@pytest.mark.parametrize(
    "form",
    [
        "The crane lifts [{} comments]",
        "The crane lifts. {} commentaires",
        "The crane lifts\n\nPoints: {0}\n\n# Comments: {0}",
        "{0} points by ana | {0} comments",
        "Read on at https://gazette.test/a?token={}f3",
        "The crane lifts. Posted {} minutes ago",
        "La grue se lève. Lu {} fois",
        "The crane lifts. Score: {0} 👍 {0}",
        "The crane lifts. {0} points, {0} comments",
        "{} views · " + LONG_TEXT,
    ],
)
def test_a_counter_or_token_is_no_correction(form):
    assert not is_correction(form.format(9)[:600], form.format(1012)[:600])


@pytest.mark.parametrize(
    "form",
    [
        "The ferry carries {}",
        "The bill passed by {} votes.",
        "The bill passes, {} votes",
        "{} votes, 20 against",
        "{} votes short of a majority",
        "The council read {} comments on the plan.",
        "Lyon beat Nantes, final score: {}-0",
        "See https://gazette.test/report-{}",
    ],
)
def test_another_figure_is_one(form):
    assert is_correction(form.format(9), form.format(12))
