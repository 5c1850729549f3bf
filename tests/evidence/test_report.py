"""The report, as a PDF reader finds it and as a browser shows it."""

import random
import re
import shutil
import zipfile
from typing import get_args

import pypdfium2
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from aubebot.evidence import layout, pdf
from aubebot.evidence.job import LANGUAGES
from aubebot.evidence.package import Outcome
from aubebot.evidence.report import wording
from tests.evidence.package import pdf_sheets, text
from tests.evidence.sealed import SIGNER, run_verify, sealed
from tests.support.web import Web

SCREEN = Image.new("RGB", (1280, 800), "teal")
PARTIAL = {
    "outcome": "partial",
    "pictures": {"screenshot.png": SCREEN, "screenshot-banner-hidden.png": SCREEN},
    "warnings": [{"cause": "waiting", "detail": "Carregando"}, {"cause": "limit", "detail": None}],
    "limits": {"page_seconds": 7, "panels": 3},
    "skipped_links": [{"url": "http://shop.test/logout", "cause": "action"}],
    "not_captured": [{"url": "http://cdn.test/a", "cause": "pause_chosen", "detail": "noon"}],
}


def sheets(package):
    return pdf_sheets(package.files[layout.PDF])


def pictures(sheet):
    return list(sheet.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))


def clauses(width, height):
    """Lines of noise 15 pixels high, with white between them."""
    picture, chance = Image.new("RGB", (width, height), "white"), random.Random(0)
    for top in range(0, height, 22):
        picture.paste(Image.frombytes("RGB", (40, 15), chance.randbytes(1800)), (10, top))
    ImageDraw.Draw(picture).line((0, 0, 0, height), "red")
    return picture


@pytest.mark.parametrize("size", [(1280, 9000), (780, 4000), (4000, 3600), (1280, 1121), (9, 1)])
def test_a_picture_is_whole_and_cut_between_its_lines(tmp_path, size):
    picture = clauses(*size)
    package = sealed(tmp_path / "out.wacz", [{"pictures": {"screenshot.png": picture}}])
    parts = []
    for sheet in sheets(package):
        parts += [found.get_bitmap().to_pil().convert("RGB") for found in pictures(sheet)]
        for frame in sheet.get_objects(max_depth=1):
            left, bottom, right, top = frame.get_bounds()
            assert 0 < left <= right < sheet.get_width() and 0 < bottom <= top < sheet.get_height()
    assert b"".join(part.tobytes() for part in parts) == picture.tobytes()
    assert all(len(p.crop((1, p.height - 1, 60, p.height)).getcolors()) == 1 for p in parts[:-1])


@pytest.mark.parametrize(
    ("language", "sheet", "signature"),
    [("en", "sheet {} of {}", "Signature"), ("pt", "folha {} de {}", "Assinatura")],
)
def test_every_sheet_is_numbered_and_names_the_case(tmp_path, language, sheet, signature):
    pages = [{"pictures": {"screenshot.png": SCREEN}}, {"outcome": "failed", "cause": "failed"}]
    package = sealed(tmp_path / "out.wacz", pages, language=language, client="Ltda.", matter="27/1")
    texts = list(map(text, sheets(package)))
    for number, words in enumerate(texts, 1):
        assert sheet.format(number, len(texts)) in words and "Ltda. · 27/1 · INCOMPLET" in words
    assert SIGNER in texts[0] and signature in texts[-1]
    described = package.files.keys() - {layout.PDF, layout.REPORT, layout.SUMS}
    for name in described - {layout.MANIFEST, layout.SEAL}:
        assert f"{name} {layout.sha256(package.files[name])}" in " ".join(texts)


def test_a_partial_pages_warning_stands_above_its_picture(tmp_path):
    package = sealed(tmp_path / "out.wacz", [PARTIAL])
    words = text(next(sheet for sheet in sheets(package) if pictures(sheet)))
    in_order = ("may not be what a visitor sees", "Carregando", "7 seconds a page; 3 inner panels")
    assert re.search(".*".join((*in_order, "PARTIAL. Screenshot")), words)
    report = package.files[layout.REPORT].decode()
    assert re.search("(?s)" + ".*".join((*in_order, "<img")), report)
    for whole in (report, text(*sheets(package))):
        assert "Pages captured: 0 of 1. Preserved only in part: 1." in whole
        assert "the cookie banner was hidden by the robot" in whole
        assert "http://shop.test/logout" in whole and "its own back-off" in whole


def test_the_jobs_choices_are_stated(tmp_path):
    plain = text(sheets(sealed(tmp_path / "plain.wacz"))[0])
    assert "1280 × 800 pixels" in plain and "no POST was sent" in plain
    choices = {"screen": "phone", "timezone": "America/Sao_Paulo", "graphql_queries": "true"}
    chosen = text(sheets(sealed(tmp_path / "chosen.wacz", **choices))[0])
    assert "A phone's screen" in chosen and "time zone America/Sao_Paulo" in chosen
    assert "The job allowed queries" in chosen


@pytest.mark.parametrize(
    "title",
    [
        "利用規約 使用条款 이용약관",
        "Условия Όροι",
        '#panic("x") $a$ *b* <i>c</i> &amp; -- "d" @e \\u{41}',
    ],
)
def test_others_text_is_printed_as_it_is(tmp_path, title):
    package = sealed(tmp_path / "out.wacz", [{"title": title}], client=title)
    assert f"Page 1: {title}" in text(*sheets(package))


def test_no_letter_of_a_japanese_or_arabic_title_is_an_empty_box(tmp_path):
    def drawn(title):
        package = sealed(tmp_path / f"{title}.wacz", [{"title": title}])
        sheet = next(sheet for sheet in sheets(package) if "Page 1:" in text(sheet))
        return sheet.render().to_pil().crop((0, 60, 595, 85)).tobytes()

    assert len({drawn(title) for title in ("規約", "利用", "شر", "وط")}) == 4


def test_broken_and_endless_text_stays_on_the_sheet(tmp_path):
    page = {
        "title": "a\0b\ud800\u202e" + "W" * 490,
        "url": "http://shop.test/" + "%C3-" * 99 + "W" * 999,
    }
    package = sealed(tmp_path / "out.wacz", [PARTIAL | page], matter="W" * 300, client="W" * 300)
    assert "Page 1: a\ufffdb?\ufffd" in text(*sheets(package))
    for sheet in sheets(package):
        assert all(found.get_bounds()[2] < 545 for found in sheet.get_objects(max_depth=1))


def test_a_long_list_on_paper_says_how_much_it_leaves_out(tmp_path, monkeypatch):
    monkeypatch.setattr("aubebot.evidence.report._PRINTED_ROWS", 20)
    links = [{"url": f"http://shop.test/link-{n}", "cause": "nofollow"} for n in range(50)]
    package = sealed(tmp_path / "out.wacz", [{"skipped_links": links}])
    assert "The other 30 are listed in evidence/report.html" in text(*sheets(package))
    assert b"link-49" in package.files[layout.REPORT]


def test_pictures_beyond_what_a_pdf_can_hold_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr("aubebot.evidence.report._PRINTED_PICTURE_BYTES", 90_000)
    shown = {"screenshot.png": Image.frombytes("L", (250, 250), random.Random(0).randbytes(62_500))}
    package = sealed(tmp_path / "out.wacz", [{"pictures": shown}] * 2)
    assert sum(len(pictures(sheet)) for sheet in sheets(package)) == 1
    assert "too large for one PDF" in text(sheets(package)[0])
    assert "only in the package: page-002/screenshot.png" in text(*sheets(package))
    assert package.files[layout.REPORT].count(b"<img") == 2


def test_the_copy_beside_the_package_overwrites_nothing(tmp_path):
    (tmp_path / "case.pdf").write_text("the complaint")
    package = sealed(tmp_path / "case.wacz")
    assert (tmp_path / "case.pdf").read_text() == "the complaint"
    assert (tmp_path / "case.2.pdf").read_bytes() == package.files[layout.PDF]
    assert len(list(tmp_path.iterdir())) == 3


def test_a_pdf_that_cannot_be_made_does_not_cost_the_package(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "_HEIGHT", None)
    package = sealed(tmp_path / "out.wacz", [{"pictures": {"screenshot.png": clauses(99, 3000)}}])
    assert "no PDF" in package.problems[0] and list(tmp_path.iterdir()) == [package.path]
    assert run_verify(package.path, "--key", SIGNER).code == 0


def test_each_language_words_everything():
    def keys(table):
        return {
            key: keys(value) if isinstance(value, dict) else sorted(re.findall("{.*?}", str(value)))
            for key, value in table.items()
        }

    for language in LANGUAGES:
        assert keys(wording(language)) == keys(wording("en"))
        assert set(wording(language)["outcomes"]) == set(get_args(Outcome))


def test_the_report_in_a_browser_shows_its_pictures_and_asks_for_nothing(tmp_path):
    with Web() as web, sync_playwright() as playwright:
        url = (site := web.site()).url("/beacon")
        markup = f'"><img src="{url}"><script>fetch("{url}")</script>'
        page = PARTIAL | {"url": url, "title": markup}
        package = sealed(tmp_path / "out.wacz", [page], client=markup, matter=markup)
        zipfile.ZipFile(package.path).extractall(tmp_path)
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        tab = browser.new_page()
        tab.goto((tmp_path / layout.REPORT).as_uri())
        assert tab.evaluate("[...document.images].map(i => i.naturalWidth)") == [1280, 1280]
        assert tab.evaluate("[...document.links].every(a => a.protocol == 'file:')")
        browser.close()
    assert site.visits == [] and b"/URI" not in package.files[layout.PDF]
