"""Invented pages to train on, in layouts that the labelled pages have too few of."""

import random
import re

from benchmarks._articles import Case

WORDS = re.findall(
    r"\w+,?",
    "the council said, on Monday that a new bridge over its river would open after two years of "
    "work, although many residents and traders still expect delays before winter",
)
# A form is repeated a few times. {text} is a paragraph, {sentence} one sentence, {line} less.
PARTS = [
    "<p>{text}</p>",
    "<p>{text}</p>",
    "<p>{sentence}</p>",
    "<div>{text}</div>",
    '<p>{text}</p><p><a href="/a">{sentence}</a></p>',
    "{text}<br><br>",
    "{line}.<br>",
    "<h2>{line}</h2><p>{text}</p>",
    "<ul><li>{line}</li><li>{line}</li></ul>",
    "<ol><li>{sentence}</li><li>{text}</li></ol>",
    "<table><tr><td>{line}</td><td>{sentence}</td></tr><tr><td>{line}</td><td>12</td></tr></table>",
    "<blockquote><p>{sentence}</p></blockquote>",
    '<div class="update"><h2>{line}</h2><div><p>{text}</p></div></div>',
    "<article><h2>{line}</h2><p>{text}</p></article>",
    "<p>{line}.</p>",
]
BOXES = ["{}", "{}", "<div>{}</div>", '<section class="NAME"><div>{}</div></section>']
BOXES += ['<div class="NAME">{}</div>']
PHOTO = "<figure><img><figcaption>{text}</figcaption></figure>"
SUMMARIES = [
    '<div class="summary"><p>{text}</p></div>',
    '<aside class="summary"><ul><li>{text}</li><li>{sentence}</li></ul></aside>',
    "<header><p>{text}</p></header>",
]
ODD_WRAPPERS = [
    '<div class="comments-open"><div class="comment-target">{}</div></div>',
    '<div class="gallery"><div class="caption">{}</div></div>',
    '<div class="share-area">{}</div>',
    "<form>{}</form>",
]
MARGINS = [
    ("{}", ""),
    ("<aside>{}</aside>", "<p>{text}</p>"),
    ('<div id="discussion">{}</div>', '<div class="comment"><b>{line}</b><p>{text}</p></div>'),
    ("<div>{}</div>", '<div><b>{line}</b><p>{text}</p><a href="/r">Reply</a></div>'),
    ("<div>{}</div>", '<div><h3><a href="/b">{line} {line}</a></h3><p>{sentence}</p></div>'),
    ("<div>{}</div>", '<article><h2><a href="/b">{line} {line}</a></h2><p>{text}</p></article>'),
    ("<ul>{}</ul>", '<li><a href="/b">{line} {line}</a><p>{text}</p></li>'),
    ("<article><h1>The next story</h1>{}</article>", "<p>{text}</p>"),
]
# The headline, the text and the margin.
LAYOUTS = [
    "<OUTER><h1>{}</h1>{}</OUTER>{}",
    '<a href="/">Home</a><OUTER><h1>{}</h1>{}</OUTER>{}<footer>Gazette</footer>',
    "<main><h1>{}</h1><article>{}</article>{}</main>",
]


def invented_cases(count):
    chance = random.Random(0)
    return [_case(chance) for _ in range(count)]


def _case(chance):
    def words(least, most):
        return " ".join(chance.choices(WORDS, k=chance.randint(least, most))).rstrip(",")

    def written(found):
        sentences = {"line": 0, "sentence": 1, "text": chance.randint(1, 4)}[found[1]]
        return " ".join(f"{words(10, 20)}." for _ in range(sentences)) or words(4, 6)

    def run_of(form):
        return re.sub(r"\{(\w+)\}", written, form * chance.choice([1, 2, 3, 5, 10]))

    forms = [PARTS[0], *chance.choices(PARTS, k=chance.randint(0, 3))]
    chance.shuffle(forms)
    boxes = [chance.choice(BOXES).replace("NAME", f"c{n}") for n in range(len(forms))]
    text = "".join(box.format(run_of(form)) for box, form in zip(boxes, forms, strict=True))
    if chance.random() < 0.2:
        text = f"<p>{words(12, 25)}.</p>{chance.choice(ODD_WRAPPERS).format(text)}"
    elif chance.random() < 0.04:
        text = f"<p>{words(12, 25)}.</p>" + re.sub(r"\{(\w+)\}", written, PHOTO * 10)
    elif chance.random() < 0.2:
        text = re.sub(r"\{(\w+)\}", written, chance.choice(SUMMARIES)) + text
    title, outer = words(5, 9), chance.choice(["main", "article", "div"])
    margin, form = chance.choice(MARGINS)
    layout = chance.choice(LAYOUTS).replace("OUTER", outer)
    page = f"<title>{title}</title><body>{layout.format(title, text, margin.format(run_of(form)))}"
    truth = {"paragraphs": [re.sub("<.*?>", " ", text)], "optional": []}
    return Case("", "invented", "", page.encode(), truth)
