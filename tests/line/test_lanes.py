from aubebot.common.addresses import host_of
from aubebot.line.costs import Costs
from aubebot.line.fetch import Fetch, Kind, Timing
from aubebot.line.lanes import Lanes
from aubebot.policy import load_policy

GAP, SERVICE = 1.5, 0.1
POLICY = load_policy("aubebot")


def test_the_host_with_most_work_never_leaves_the_line_idle():
    """Its requests have the worst ranks, and its gaps still overlap everybody else's work."""
    free_at, now, order = {}, 0.0, []
    lanes = Lanes(
        lambda request: free_at.get(host_of(request.url), 0), lambda host: GAP, Costs(POLICY, {})
    )
    for rank, host in enumerate([f"h{n}.test" for n in range(600)] + ["big.test"] * 30):
        request = Fetch(kind=Kind.FEED, timing=Timing(rank)).request(f"http://{host}/{rank}")
        lanes.expect(request)
        lanes.push(request)
    while lanes.expected:
        request = lanes.pop(now, urgent_chain=lanes.expected * SERVICE / 2)
        assert request, "the line went idle"
        now += SERVICE
        order.append(host_of(request.url))
        free_at[order[-1]] = now + GAP
    assert order[:-30].count("big.test") >= 28
