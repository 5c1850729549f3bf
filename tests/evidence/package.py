"""Reads and rewrites evidence packages."""

import io
import json
import zipfile

import pypdfium2
from warcio.archiveiterator import ArchiveIterator


def pdf_sheets(data):
    return list(pypdfium2.PdfDocument(data))


def text(*sheets):
    """What those sheets of a PDF say, on one line."""
    return " ".join(word for s in sheets for word in s.get_textpage().get_text_range().split())


class Package:
    def __init__(self, path):
        self.path = path
        with zipfile.ZipFile(path) as package:
            self.files = {name: package.read(name) for name in package.namelist()}
        self.job = json.loads(self.files["evidence/job.json"])
        self.pages = self.job["pages"]
        self.custody = list(map(json.loads, self.files["evidence/custody.jsonl"].splitlines()))

    def answers(self):
        """Headers and decoded body by address, as an independent reader finds them."""
        warc = io.BytesIO(self.files["archive/data.warc.gz"])
        return {
            r.rec_headers["WARC-Target-URI"]: (r.http_headers, r.content_stream().read())
            for r in ArchiveIterator(warc, check_digests="raise")
            if r.rec_type == "response"
        }

    def omissions(self, number=0):
        return {item["url"]: item["cause"] for item in self.pages[number]["not_captured"]}


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, data in members:
            package.writestr(name, data)
    return path
