"""A capture of a page with 34 resources, packaging included, against plain Playwright."""

import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks._installation import installation
from tests.evidence.package import Package
from tests.support.web import Reply, Site, Web

LATENCY = 0.02
RESOURCES = 34
ROUNDS = 9
PLAIN = """
import sys
from playwright.sync_api import sync_playwright

with sync_playwright() as playwright:
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*"]
    browser = playwright.chromium.launch(executable_path=sys.argv[1], args=flags)
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto(sys.argv[2])
    page.screenshot(path="plain.png", full_page=True)
    page.pdf(path="plain.pdf", format="A4", scale=0.6, print_background=True)
    browser.close()
"""


def publish(site: Site) -> None:
    page = "<!doctype html><title>Benchmark</title>"
    for n in range(2):
        site[f"/{n}.css"] = Reply("p { margin: 1em }", headers={"Content-Type": "text/css"})
        site[f"/{n}.js"] = Reply(f"var v{n} = 1", headers={"Content-Type": "text/javascript"})
        page += f"<link rel=stylesheet href=/{n}.css><script src=/{n}.js></script>"
    for n in range(RESOURCES - 4):
        disc = f'<circle cx="40" cy="40" r="40" fill="hsl({n * 12} 60% 50%)"/>'
        image = f'<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80">{disc}</svg>'
        site[f"/{n}.svg"] = Reply(image, headers={"Content-Type": "image/svg+xml"})
        page += f"<p><img src=/{n}.svg> {'Some words about the picture. ' * 4}"
    site["/"] = page


def main(shared: Path) -> None:
    with Web(latency=LATENCY) as web, installation("provena") as robot:
        publish(site := web.site())

        def plain() -> float:
            began = time.perf_counter()
            command = [sys.executable, "-c", PLAIN, shutil.which("chromium"), site.url()]
            subprocess.run(command, cwd=robot.folder, check=True, timeout=120)
            return time.perf_counter() - began

        def ours(name: str) -> float:
            web.forget()
            began = time.perf_counter()
            robot.cli("capture", site.url(), "--out", name)
            took = time.perf_counter() - began
            assert len(Package(robot.folder / name).answers()) == RESOURCES + 2
            assert len(site.visits) == RESOURCES + 2
            robot.cli("verify", name)
            return took

        robot.set_policy(host_gap_seconds=0)
        pairs = [(plain(), ours(f"{n}.wacz")) for n in range(ROUNDS)]
        theirs, own = map(statistics.median, zip(*pairs, strict=True))
        allowed = 1.5 * theirs + RESOURCES * LATENCY
        print(f"plain Playwright: {theirs:.2f} s; allowed, 1.5 times plus latency: {allowed:.2f} s")
        print(f"aubebot capture, with no gap: {own:.2f} s, {own / allowed:.2f} x what is allowed")
        robot.env["AUBEBOT_POLICY"] = "provena"
        gap = robot.policy.host_gap_seconds
        time.sleep(gap)
        print(f"with the policy's {gap:g} s after robots.txt: {ours('gap.wacz'):.2f} s")
        robot.cli("audit")
        began = time.perf_counter()
        robot.cli("verify", "gap.wacz")
        print(f"aubebot verify: {time.perf_counter() - began:.2f} s")
