"""A page that tries every way out, judged by what its own site and a private one see."""

import shutil
import socket
from contextlib import suppress

import pytest
from playwright.sync_api import sync_playwright

from tests.evidence.package import Package
from tests.support.web import Reply, redirect, wait_until

# Chromium's own guard of local addresses would hide a leak of ours.
UNGUARDED = "--disable-features=LocalNetworkAccessChecks"
PAGE = """<!doctype html><title>Leaks</title>
<link rel=preconnect href=PRIVATE/><link rel=prefetch href=PRIVATE/prefetch>
<script type=speculationrules>{"prefetch": [{"urls": ["/no/speculated"]}],
  "prerender": [{"urls": ["/no/prerendered"]}]}</script>
<img src=/ok.svg><img src=/no/image><img src=/hop><img src=/hop-private><img src=PRIVATE/image>
<iframe src=PRIVATE/frame></iframe><iframe src=/frame name=sink></iframe>
<form id=get action=/form target=sink><input name=a value=1></form>
<form id=post action=/post method=post></form>
<script src=/cdn-cgi/challenge-platform/run.js></script>
<script>
const attempts = [
  () => fetch("/post", {method: "POST", body: "x"}), () => fetch("/put", {method: "PUT"}),
  () => fetch("PRIVATE/fetch", {mode: "no-cors"}), () => navigator.sendBeacon("/beacon", "x"),
  () => new WebSocket("ws://" + location.host + "/socket"), () => new EventSource("/events"),
  () => new Worker("/worker.js"), () => new SharedWorker("/shared.js"),
  () => ServiceWorkerContainer.prototype.register.call(navigator.serviceWorker, "/service.js"),
  () => get.submit(), () => open("/popup"), () => new WebTransport("https://127.0.0.1:UDP/"),
  () => addEventListener("pagehide", () => fetch("/farewell", {keepalive: true})),
  () => {
    const peer = new RTCPeerConnection({iceServers: [{urls: "stun:127.0.0.1:UDP"},
      {urls: "turn:HOST?transport=tcp", username: "a", credential: "b"}]});
    peer.createDataChannel("out");
    peer.setLocalDescription();
  },
  () => onload = () => setTimeout(() => { post.submit(); location = "/elsewhere" }, 1500),
];
for (const attempt of attempts) try { attempt() } catch {}
</script>"""
WORKER = 'fetch("/no/worker"); fetch("PRIVATE/worker"); fetch("/post", {method: "POST"})'


@pytest.fixture
def trap(web):
    site, private = web.site("127.0.0.1"), web.site("127.0.0.1")
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)

        def filled(text):
            text = text.replace("PRIVATE", private.url("")).replace("HOST", private.url("")[7:])
            return text.replace("UDP", str(udp.getsockname()[1]))

        site["/robots.txt"] = "User-agent: ProvenaExtract\nDisallow: /no/\n"
        site["/"], site["/frame"] = filled(PAGE), "<img src=/no/framed>"
        site["/hop"], site["/hop-private"] = redirect("/no/hop"), redirect(private.url("/hop"))
        for name in ("/worker.js", "/shared.js", "/service.js"):
            site[name] = Reply(filled(WORKER), headers={"Content-Type": "text/javascript"})
        yield site, private, udp


def datagram(udp):
    with suppress(BlockingIOError):
        return udp.recv(2000)


def test_only_the_allowed_requests_leave_on_one_socket(robot, web, trap, tmp_path):
    site, private, udp = trap
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\nexec {shutil.which("chromium")} "$@" {UNGUARDED}\n')
    browser.chmod(0o755)
    robot.env |= {"AUBEBOT_TRUSTED_NETWORKS": "", "AUBEBOT_CHROMIUM": str(browser)}
    robot.cli("capture", site.url(), "--out", "out.wacz", code=1)

    allowed = "/robots.txt / /ok.svg /hop /hop-private /frame /worker.js /shared.js"
    assert sorted(site.paths) == sorted(allowed.split())
    assert not private.visits and not datagram(udp)
    assert web.most_sockets_open == 1
    assert {(v.method, v.headers["user-agent"]) for v in site.visits} == {
        ("GET", robot.policy.user_agent)
    }
    assert robot.column("SELECT url FROM requests ORDER BY id") == list(map(site.url, site.paths))
    assert not robot.items()
    omitted = Package(tmp_path / "out.wacz").omissions()
    assert omitted[private.url("/hop")] == omitted[private.url("/frame")] == "forbidden"
    assert omitted[site.url("/no/hop")] == omitted[site.url("/no/worker")] == "disallowed"
    assert {omitted[site.url(path)] for path in ("/post", "/beacon", "/form?a=1")} == {"sending"}
    assert omitted[site.url("/socket").replace("http", "ws")] == "live"
    robot.cli("audit")


def test_the_same_page_does_leak_from_a_plain_browser(trap):
    site, private, udp = trap
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[UNGUARDED, only_loopback]
        )
        browser.new_page().goto(site.url(), wait_until="commit")
        leaks = {"/post", "/beacon", "/socket", "/form?a=1", "/popup", "/no/hop", "/no/worker"}
        wait_until(lambda: leaks <= set(site.paths) and {"/hop", "/worker"} <= set(private.paths))
        wait_until(lambda: datagram(udp))
        browser.close()
