"""Article text against the truth, beside trafilatura without comments, on held-out sites."""

from collections import Counter
from statistics import mean

from aubebot.reading.articles.article import read_article
from aubebot.reading.language import detect_language
from aubebot.reading.page import UnreadablePage, parse_page
from benchmarks._articles import cases_in, score, tally
from benchmarks._pages import HTML, timed

LEADS = {"fundus": 0.015, "readability": 0.010, "trafilatura": 0.005, "scrapinghub": 0}  # in F1


def _read(body):
    """The text, and the reason if there is none."""
    try:
        return read_article(parse_page(body, HTML)).text, None
    except UnreadablePage as error:
        return "", str(error)


def ours(body):
    return _read(body)[0]


def theirs(body):
    import trafilatura

    return trafilatura.extract(body, include_comments=False) or ""


def _french(cases):
    """Too few to score by set, so this is the mean of each page's F1."""
    french = [case for case in cases if detect_language(theirs(case.body)) == "fr"]
    for label, reader in (("AubeBot", ours), ("trafilatura", theirs)):
        tallies = [tally(case, reader(case.body)) for case in french]
        f1 = mean(2 * right / (given + wanted) for right, given, wanted in tallies)
        print(f"{'French':12}{len(french):4}  {label:12}{f1:24.3f}")


def _refusals(cases):
    for reason, count in Counter(_read(case.body)[1] for case in cases).items():
        print(f"{'':18}{count} failed: {reason}")


def main(shared):
    cases = [case for case in cases_in(shared) if case.is_held_out]
    theirs(cases[0].body)  # AubeBot imports it too, on the first page that it is unsure of
    print(f"{len(cases)} pages of {len({case.site for case in cases})} sites, from bytes to text")
    print(f"{'':30}precision  recall     F1  lost  CPU ms a page")
    misses, spent = [], {ours: 0, theirs: 0}
    for name, lead in LEADS.items():
        part, figures = [case for case in cases if case.set == name], []
        for label, reader in (("AubeBot", ours), ("trafilatura", theirs)):
            texts, cpu = timed(reader, [case.body for case in part])
            precision, recall, f1, lost = score(part, texts)
            row = f"{precision:9.3f}{recall:8.3f}{f1:7.3f}{lost:6}{cpu:15.1f}"
            print(f"{name:12}{len(part):4}  {label:12}{row}")
            if reader is ours:
                _refusals(case for case, text in zip(part, texts, strict=True) if not text)
            spent[reader] += cpu * len(part)
            figures.append((f1, lost))
        (f1, lost), (their_f1, their_lost) = figures
        if f1 < their_f1 + lead:
            misses.append(f"{name}: F1 is not {lead} ahead")
        if lost > their_lost:
            misses.append(f"{name}: more pages are lost")
    _french(cases)
    print(f"CPU: {spent[ours] / spent[theirs]:.2f} times trafilatura's")
    if spent[ours] > spent[theirs]:
        misses.append("more CPU than trafilatura")
    assert not misses, "; ".join(misses)
