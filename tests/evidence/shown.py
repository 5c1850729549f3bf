"""Captures several pages in one job, and reads what the package shows of each."""

import io

from PIL import Image

from tests.evidence.package import Package, pdf_sheets, text
from tests.support.robot import Robot
from tests.support.web import Reply, Web

START = "<!doctype html><meta name=viewport content='width=device-width'><body style='margin: 0'>"
PROSE = "<p>" + "The shop sells lamps, chairs and tables, and delivers them within a week. " * 5
# Each row or section has a colour of its own, so that a picture can be searched for it.
COLOUR = "const colour = n => `rgb(${20 + n * 3}, 200, 90)`;"


def colour(number):
    return 20 + number * 3, 200, 90


def svg(number, width=600, height=400):
    fill = f'<rect width="100%" height="100%" fill="rgb{colour(number)}"/>'
    image = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{fill}</svg>'
    )
    return Reply(image, headers={"Content-Type": "image/svg+xml"})


class Shown:
    """One page of a package."""

    def __init__(self, package, record):
        self.record, self.outcome = record, record["outcome"]
        self.files = {path.partition("/")[2]: package.files[path] for path in record["artifacts"]}
        self.warnings = {warning["cause"]: warning["detail"] for warning in record["warnings"]}
        self.omissions = {item["url"]: item["cause"] for item in record["not_captured"]}

    @property
    def dom(self):
        return self.files["dom.html"].decode("utf-8-sig")

    @property
    def sheets(self):
        return pdf_sheets(self.files["page.pdf"])

    @property
    def pdf_text(self):
        return text(*self.sheets)

    def picture(self, name="screenshot.png"):
        return Image.open(io.BytesIO(self.files[name])).convert("RGB")

    def heights(self, count, x=300, name="screenshot.png"):
        """How many pixels of one column have each row's colour."""
        picture = self.picture(name)
        column = picture.crop((x, 0, x + 1, picture.height))
        found = {shade: pixels for pixels, shade in column.getcolors(picture.height)}
        return [found.get(colour(number), 0) for number in range(count)]


def capture_all(server, folder, pages, others=None, options=()):
    """Serves and captures `pages`, given by name. Returns them as shown, and their site."""
    robot = Robot(folder, server.new_database(), "provena")
    with Web() as web:
        site = web.site()
        site.routes |= {f"/{name}": START + page for name, page in pages.items()} | (others or {})
        urls = [site.url(f"/{name}") for name in pages]
        robot.cli("capture", *urls, "--out", "out.wacz", *options, code=None)
    robot.cli("audit")
    robot.close()
    package = Package(folder / "out.wacz")
    return {n: Shown(package, page) for n, page in zip(pages, package.pages, strict=True)}, site
