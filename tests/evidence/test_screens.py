"""Pages that show themselves only as a visitor scrolls, judged by their pictures."""

import re

import pytest

from tests.evidence.shown import COLOUR, PROSE, capture_all, colour, svg


def sections(count, height):
    return "".join(
        f"<section style='height: {height}px; background: rgb{colour(n)}'>Section {n}.</section>"
        for n in range(count)
    )


def window_of_rows(scroller, draw):
    return f"""<script>{COLOUR}
        const first = () => Math.min(Math.floor({scroller}.scrollTop / 100), 51);
        const style = n => `position: absolute; top: ${{n * 100}}px; height: 100px; width: 100%;
            background: ${{colour(n)}}`;
        const draw = () => {{ {draw} }};
        addEventListener("scroll", draw, true); draw()</script>"""


LIST = "<div id=list style='position: relative; height: 6000px'></div>"
REDRAW = """list.innerHTML = Array.from({length: 9}, (_, k) => first() + k)
    .map(n => `<div style="${style(n)}">Row ${n}.</div>`).join("")"""
RECYCLE = """for (let k = 0; k < 9; k++) {
    const row = list.children[k] ?? list.appendChild(document.createElement("div"));
    row.style = style(first() + k); row.textContent = `Row ${first() + k}.` }"""
BANNER = """<div style='position: fixed; inset: auto 0 0; height: 300px; background: #f0f'>
    Usamos cookies para melhorar a sua experiência. <button onclick='fetch("/agreed")'>OK</button>
    </div>"""
APP = f"""<div style='height: 100vh; display: grid; grid-template: 60px 1fr 40px / 200px 1fr'>
    <header style='grid-column: 1 / 3; background: #00f'>Shop</header><nav>Menu</nav>
    <div style='overflow: OVERFLOW'>{sections(20, 200)}</div><footer>Foot</footer></div>"""
PAGES = {
    "rows": LIST + window_of_rows("document.scrollingElement", REDRAW),
    "recycled": f"<div id=box style='height: 100vh; overflow: auto'>{LIST}</div>"
    + window_of_rows("box", RECYCLE),
    "lazy": "".join(f"<img data-src=/{n}.svg width=600 height=400><br>" for n in range(10))
    + """<script>let timer; const load = () => { for (const image of document.images) {
        const {top, bottom} = image.getBoundingClientRect();
        if (top < innerHeight && bottom > 0) image.src ||= image.dataset.src } };
        onscroll = () => { clearTimeout(timer); timer = setTimeout(load, 300) }; load()</script>""",
    "fading": "<style>section { opacity: 0; transition: opacity .6s } .in { opacity: 1 }</style>"
    + sections(8, 400)
    + """<script>const seen = new IntersectionObserver(all => all.forEach(one =>
        one.target.classList.toggle("in", one.intersectionRatio >= .4)), {threshold: .4});
        document.querySelectorAll("section").forEach(section => seen.observe(section))</script>""",
    "app": APP.replace("OVERFLOW", "auto") + BANNER.replace("300px", "30px"),
    "drawn-scroll-bar": APP.replace("OVERFLOW", "hidden"),
    "panels": f"""{PROSE}<div style='height: 200px; overflow: auto'>{sections(6, 200)}</div>
        <iframe src=/framed width=500 height=300></iframe>""",
    "bars": """<nav style='position: sticky; top: 0; height: 300px; background: #00f'>Top</nav>
        <div style='position: fixed; inset: auto 0 0; height: 50px; background: #f00'></div>"""
    + sections(6, 400)
    + "<div style='height: 50px'></div>",
    "banner": sections(4, 400) + BANNER,
    "dialog": sections(4, 400)
    + """<style>::backdrop { background: #0008 }</style><dialog id=d>We use cookies to measure
        visits. <button>Agree</button></dialog><script>d.showModal()</script>""",
    "locked": "<style>body { position: fixed; width: 100% }</style>" + sections(4, 400) + BANNER,
    "smooth": f"""<div style='height: 2400px'></div><div style='position: fixed; inset: 0'>
        <div id=moved>{sections(6, 400)}</div></div>
        <script>onscroll = () => moved.style.translate = `0 ${{-scrollY}}px`</script>""",
    "japanese": "<h1>価格</h1><h1>無料</h1><style>h1 { margin: 0; line-height: 50px }</style>",
    "wide": f"<div style='width: 2000px'>{sections(3, 400)}</div>",
}


@pytest.fixture(scope="module")
def taken(server, tmp_path_factory):
    others = {f"/{n}.svg": svg(n) for n in range(10)}
    others["/framed"] = f"<!doctype html><body style='margin: 0'>{sections(5, 150)}"
    return capture_all(server, tmp_path_factory.mktemp("screens"), PAGES, others)


@pytest.fixture
def shown(taken):
    return taken[0]


def test_they_are_all_captured_in_full(shown):
    assert {name: page.warnings for name, page in shown.items() if page.outcome != "captured"} == {}


@pytest.mark.parametrize("name", ["rows", "recycled"])
def test_a_list_that_draws_only_its_visible_rows_has_them_all(shown, name):
    page, rows = shown[name], [f"Row {n}." for n in range(60)]
    assert page.heights(60) == [100] * 60
    assert re.findall(r"Row \d+\.", page.dom) == re.findall(r"Row \d+\.", page.pdf_text) == rows


def test_images_that_load_once_scrolling_stops_are_there(shown):
    assert shown["lazy"].heights(10) == [400] * 10


def test_sections_that_fade_are_whole_in_the_picture_and_the_pdf(shown):
    page = shown["fading"]
    assert page.heights(8) == [400] * 8
    second_sheet = page.sheets[1].render().to_pil().convert("RGB")
    shades = {shade for pixels, shade in second_sheet.getcolors(10**6)}
    assert min(max(abs(a - b) for a, b in zip(s, colour(6), strict=True)) for s in shades) <= 2
    assert "Section 7." in page.pdf_text


@pytest.mark.parametrize("name", ["app", "drawn-scroll-bar"])
def test_an_applications_main_panel_is_unrolled_in_its_place(shown, name):
    page = shown[name]
    assert page.heights(20, x=600) == [200] * 20
    assert page.picture().size == (1280, 60 + 4000 + 40)
    assert len(re.findall(r"Section \d+\.", page.pdf_text)) == 20


def test_other_panels_and_frames_have_pictures_of_their_own(shown):
    page = shown["panels"]
    assert page.heights(6, name="panel-1.png") == [200] * 6
    assert page.heights(5, name="panel-2.png") == [150] * 5
    assert page.dom.count("Section 4.") == 2


def test_bars_are_pictured_once_and_cover_nothing(shown):
    page = shown["bars"]
    assert page.heights(6) == [400] * 6
    picture = page.picture()
    assert [picture.getpixel((600, y)) for y in (10, -10)] == [(0, 0, 255), (255, 0, 0)]
    assert "screenshot-banner-hidden.png" not in page.files


@pytest.mark.parametrize("name", ["banner", "dialog", "locked"])
def test_a_second_picture_has_the_cookie_banner_hidden_and_nothing_is_clicked(taken, name):
    page, site = taken[0][name], taken[1]
    assert page.heights(4)[1] < 400
    assert page.heights(4, name="screenshot-banner-hidden.png") == [400] * 4
    assert "cookies" in page.dom and "/agreed" not in site.paths


def test_content_that_a_script_moves_as_the_window_scrolls_is_no_bar(shown):
    assert shown["smooth"].heights(6) == [400] * 6


def test_japanese_is_not_pictured_as_boxes_that_are_all_alike(shown):
    price, free = (shown["japanese"].picture().crop((0, y, 99, y + 50)) for y in (0, 50))
    assert price.tobytes() != free.tobytes()


def test_a_wide_page_is_pictured_to_its_right_edge(shown):
    assert shown["wide"].heights(3, x=1999) == [400] * 3
