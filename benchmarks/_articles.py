"""The labelled pages, their split by site, and how a text is scored against them."""

import json
import re
import unicodedata
import zlib
from collections import Counter
from dataclasses import dataclass
from statistics import mean

from tldextract import TLDExtract

from benchmarks._pages import pages_in

# Seventeen rows give no address, count as one site and are trained on. One is from this site.
_ALSO_UNNAMED = "womencantalksports"
_DOMAIN = TLDExtract(suffix_list_urls=(), cache_dir=None)
_OWN_ADDRESS = re.compile(rb"<(?:link|meta)\b(?=[^>]*(?:canonical|og:url))[^>]*?(https?://[\w.-]+)")


@dataclass
class Case:
    id: str
    set: str
    site: str
    body: bytes
    truth: dict  # `paragraphs` and `optional`, or the snippets `with` and `without`

    @property
    def is_held_out(self):
        """A third of the sites, which nothing may be tuned on."""
        return zlib.crc32(self.site.encode()) % 3 == 0 and self.site != _ALSO_UNNAMED


def cases_in(shared):
    pages = pages_in(shared / "more-articles") | pages_in(shared / "articles")
    rows = list(map(json.loads, (shared / "more-articles/index.jsonl").read_text().splitlines()))
    for name, known in json.loads((shared / "articles/ground-truth.json").read_text()).items():
        truth = {"paragraphs": [known["articleBody"]], "optional": []}
        rows.append({"id": name, "set": "scrapinghub", "url": known["url"], **truth})
    return [Case(r["id"], r["set"], _site(r, pages[r["id"]]), pages[r["id"]], r) for r in rows]


def free_cases_in(shared):
    """The free pages of the paywall set, which come without their true text."""
    pages = pages_in(shared / "paywalls")
    rows = map(json.loads, (shared / "paywalls/index.jsonl").read_text().splitlines())
    free = [(row, pages[row["id"]]) for row in rows if row["label"] == "free"]
    return [Case(row["id"], "free", _site(row, body), body, {}) for row, body in free]


def _site(row, body):
    """Its name without the suffix, so that a publisher's national editions stay together."""
    own = _OWN_ADDRESS.search(body)
    return _DOMAIN(row["url"] or (own[1].decode() if own else row["id"])).domain


def shingles(text):
    words = re.findall(r"\w+", _plain(text))
    return Counter(tuple(words[n : n + 4]) for n in range(max(len(words) - 3, bool(words))))


def tally(case, text):
    """How much is right, how much was given and how much was wanted."""
    if "with" in case.truth:
        text = _plain(text)
        right, wrong = (
            sum(_plain(snippet) in text for snippet in case.truth[key])
            for key in ("with", "without")
        )
        return right, right + wrong, len(case.truth["with"])
    true = shingles("\n".join(case.truth["paragraphs"]))
    found = shingles(text) - (shingles("\n".join(case.truth["optional"])) - true)
    return (found & true).total(), found.total(), true.total()


def score(cases, texts):
    """Precision, recall, F1 and the pages lost, for cases of one set."""
    tallies = list(map(tally, cases, texts))
    if "with" in cases[0].truth:
        right, given, wanted = map(sum, zip(*tallies, strict=True))
        precision, recall = right / given, right / wanted
        lost = sum(wanted and not right for right, _, wanted in tallies)
    else:
        precision = mean(right / given for right, given, _ in tallies if given)
        recall = mean(right / wanted for right, _, wanted in tallies if wanted)
        lost = sum(right < wanted / 2 for right, _, wanted in tallies)
    return precision, recall, 2 * precision * recall / (precision + recall), lost


def _plain(text):
    return " ".join(unicodedata.normalize("NFC", text).split())
