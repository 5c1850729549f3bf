"""Article text against the truth, beside default trafilatura.

The score is that of scrapinghub/article-extraction-benchmark: shingles of four words, precision
and recall averaged over pages, and the F1 of the two means.
"""

import json
import re
from collections import Counter
from statistics import mean

from aubebot.reading.articles.article import read_article
from aubebot.reading.page import parse_page
from benchmarks._pages import HTML, pages_in, timed


def shingles(text):
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[n : n + 4]) for n in range(max(len(words) - 3, bool(words))))


def score(texts, truths):
    """Precision, recall and F1. A page without any text has no recall, and no say in precision."""
    precisions, recalls = [], []
    for found, true in zip(map(shingles, texts), map(shingles, truths), strict=True):
        shared = (found & true).total()
        precisions += [shared / found.total()] if found else []
        recalls += [shared / true.total()] if true else []
    precision, recall = mean(precisions), mean(recalls)
    return precision, recall, 2 * precision * recall / (precision + recall)


def main(shared):
    import trafilatura

    pages = pages_in(shared / "articles")
    known = json.loads((shared / "articles/ground-truth.json").read_text())
    truths = [known[name]["articleBody"] for name in pages]
    readers = {
        "default trafilatura": lambda body: trafilatura.extract(body) or "",
        "AubeBot": lambda body: read_article(parse_page(body, HTML)).text,
    }
    print(f"{len(pages)} pages, from bytes to text")
    print(f"{'':22}precision  recall     F1  F1, even  F1, odd  CPU ms a page")
    figures = []
    for name, reader in readers.items():
        texts, cpu = timed(reader, list(pages.values()))
        precision, recall, f1 = score(texts, truths)
        even, odd = (score(texts[n::2], truths[n::2])[2] for n in (0, 1))
        print(f"{name:22}{precision:9.3f}{recall:8.3f}{f1:7.3f}{even:10.3f}{odd:9.3f}{cpu:15.1f}")
        figures.append((f1, cpu))
    (plain_f1, plain_cpu), (f1, cpu) = figures
    less_error = 1 - (1 - f1) / (1 - plain_f1)
    print(f"{less_error:.0%} less error, at {cpu / plain_cpu:.2f} times the CPU")
    assert f1 >= 0.97 and less_error >= 1 / 3, "the text is below its target"
