"""The files that a client may open, opened in a plain browser while the site is still there."""

import io
import shutil

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import sync_playwright

from tests.evidence.package import Package
from tests.evidence.shown import START, svg
from tests.support.web import Reply

CSS = {"Content-Type": "text/css"}
PAGE = """<link rel=preconnect href=OTHER><link rel=prefetch href=/next><link rel=icon href=/1.svg>
<meta http-equiv=refresh content=900><base href=/><link rel=stylesheet href=OTHER/css/site.css>
<style id=inserted></style><style>:root { --c: #fc0 } x-price:not(:defined) { display: none }
  h1 { background: var(--c); background-size: 2px } h1::after { content: "</b>" }</style>
<h1 onclick="fetch('/clicked')">Promoção</h1><p id=price></p><p class=secret>Hidden by a rule
<p class=adopted>Hidden by a sheet</p><x-price></x-price><noscript>Turn scripts on</noscript>
<img src=/0.svg srcset="/0.svg 1x, /2.svg 2x" onload="fetch('/loaded')"><div class=photo></div>
<div style="height: 20px; background: url(/1.svg)"></div><canvas id=chart height=30></canvas>
<input id=field><input id=box type=checkbox><a href=/terms ping=/ping>Terms</a>
<iframe src=OTHER/frame height=90></iframe><svg height=20><image href=/1.svg /></svg>
<script>
fetch("/price").then(answer => answer.text()).then(text => price.textContent = text);
inserted.sheet.insertRule(".secret { display: none }");
const sheet = new CSSStyleSheet();
sheet.replaceSync(".adopted { display: none } b { color: red }");
document.adoptedStyleSheets = [sheet];
customElements.define("x-price", class extends HTMLElement { connectedCallback() {
  const root = this.attachShadow({mode: "closed"});
  root.innerHTML = "<b>In the shadow</b>"; root.adoptedStyleSheets = [sheet] } });
chart.getContext("2d").fillRect(0, 0, 90, 30); field.value = "typed"; box.checked = true;
</script>"""
DRAWING = '<svg xmlns="http://www.w3.org/2000/svg"><script>fetch("SITE/drawn")</script></svg>'


@pytest.fixture
def tab():
    with sync_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield browser.new_page(viewport={"width": 1280, "height": 800})
        browser.close()


def test_each_file_shows_what_was_captured_and_asks_for_nothing(robot, web, site, tab, tmp_path):
    other = web.site()
    site["/"], site["/price"] = START + PAGE.replace("OTHER", other.url("")), "R$ 99"
    site["/0.svg"], site["/1.svg"], other["/css/3.svg"] = svg(0, 60, 40), svg(9), svg(30)
    site["/drawing"] = Reply(DRAWING.replace("SITE", site.url("")), headers=svg(0).headers)
    other["/css/site.css"] = Reply("@import 'more.css'; p { color: blue }", headers=CSS)
    other["/css/more.css"] = Reply(".photo { height: 20px; background: url(3.svg) }", headers=CSS)
    other["/frame"] = START + "<p id=p></p><script>p.append('Framed'); fetch('/seen')</script>"
    robot.cli("capture", site.url(), site.url("/drawing"), "--out", "out.wacz")
    site["/price"] = "R$ 120"
    web.forget()

    files = Package(tmp_path / "out.wacz").files
    assert files["page-001/document.html.txt"].decode() == site.routes["/"]
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    openable = [n for n in files if n.startswith("page-") and not n.endswith((".pdf", ".json"))]
    for name in sorted(openable, key=lambda name: name.endswith("dom.html")):
        (copy := tmp_path / name.replace("/", "-")).write_bytes(files[name])
        tab.goto(copy.as_uri())
    shown = Image.open(io.BytesIO(tab.screenshot())).convert("RGB")
    captured = Image.open(io.BytesIO(files["page-001/screenshot.png"])).convert("RGB")
    assert not ImageChops.difference(shown, captured).getbbox()
    tab.click("h1")
    tab.click("a")
    text = tab.inner_text("body")
    assert "R$ 99" in text and "Hidden" not in text and "Turn scripts" not in text
    assert not web.visits and all(url.startswith(("file:", "data:")) for url in asked)
