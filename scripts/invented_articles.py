"""Invented pages to train on, in layouts that the labelled pages have too few of."""

import html
import random
import re

from benchmarks._articles import Case

# A form is repeated a few times. {text} is a paragraph, {sentence} one sentence, {line} less.
PARTS = [
    "<p>{text}</p>",
    "<p>{text}</p>",
    "<p>{sentence}</p>",
    "<div>{text}</div>",
    '<p>{text}</p><p><a href="/a">{sentence}</a></p>',
    '<p>{text}</p><p><a href="/a">{line} {line}</a>.</p>',
    "{text}<br><br>",
    "{line}.<br>",
    "<h2>{line}</h2><p>{text}</p>",
    "<ul><li>{line}</li><li>{line}</li></ul>",
    "<ol><li>{sentence}</li><li>{text}</li></ol>",
    "<table><tr><td>{line}</td><td>{sentence}</td></tr><tr><td>{line}</td><td>12</td></tr></table>",
    "<blockquote><p>{sentence}</p></blockquote>",
    '<div class="update"><h2>{line}</h2><div><p>{text}</p></div></div>',
    "<article><h2>{line}</h2><p>{text}</p></article>",
    '<div class="post"><time>12:05</time><h2><a href="/c">{line}</a></h2>'
    "<p>{text}</p><p>{text}</p></div>",
    "<p>{line}.</p>",
]
LIVE_POSTS = [
    "<article><time>{word}</time><p>{text}</p></article>",
    "<article><h2>{word} {word}</h2><p>{sentence}</p></article>",
    '<div class="entry"><h3>12:05</h3><div><p>{sentence}</p></div></div>',
    "<li><time>9.30 am</time><h3>{line}</h3><p>{sentence}</p><p>{text}</p></li>",
]
PHOTO = "<figure><img><figcaption>{text}</figcaption></figure>"
# What interrupts a text, and is no part of it.
INTERRUPTIONS = [
    '<p>Read more: <a href="/b">{line} {line}</a></p>',
    '<p>Lire aussi : <a href="/b">{line}</a></p>',
    '<p><b>{word}: <a href="/b">{line} {line}</a></b></p>',
    '<h3>{word} {word}</h3><ul><li><a href="/b">{line} {line}</a></li></ul>',
    '<div><h4><a href="/b">{line}</a></h4><p>{line}.</p></div>',
    '<div><h4><a href="/b">{line}</a></h4><p>{word} {word} {word}.</p></div>',
    '<div><h3><a href="/b">{line} {line}</a></h3><p>{sentence}</p></div>',
    "<figure><img><figcaption>{sentence}</figcaption></figure>",
    PHOTO,
    '<div class="share">{line} {line}</div>',
    '<div class="newsletter"><p>{sentence}</p></div>',
    "<p hidden>{text}</p>",
    '<p>{word} {word} : <a href="/b">{line} {line}</a></p>',
]
JOINT = r"(?<=</p>)(?=<p>|$)|(?<=</section>)"
BOXES = ["{}", "{}", "<div>{}</div>", '<section class="NAME"><div>{}</div></section>']
BOXES += ['<div class="NAME">{}</div>']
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
    ('<div id="replies">{}</div>', "<div><b>{word} {word}</b><p>{text}</p></div>" * 3),
    ('<section id="comments"><ol>{}</ol></section>', '<li class="comment"><p>{text}</p></li>' * 3),
    ('<section id="comments"><h2>34</h2>{}</section>', "<div><b>{line}</b><p>{text}</p></div>"),
    ("<div>{}</div>", '<div><b>{line}</b><p>{text}</p><a href="/r">Reply</a></div>'),
    ("<div>{}</div>", '<div><h3><a href="/b">{line} {line}</a></h3><p>{sentence}</p></div>'),
    ("<div>{}</div>", '<article><h2><a href="/b">{line} {line}</a></h2><p>{text}</p></article>'),
    ("<ul>{}</ul>", '<li><a href="/b">{line} {line}</a><p>{text}</p></li>'),
    (
        '<div class="gdpr"><table>{}</table></div>',
        "<tr><td>_{word}_id</td><td>{text}</td></tr>" * 4,
    ),
    ('<div id="consent"><div><div>{}</div></div></div>', "<h4>{line}</h4><p>{text}</p>" * 2),
    ("<article><h1>The next story</h1>{}</article>", "<p>{text}</p>"),
]
FRAMES = ["<footer>{}</footer>", '<div class="cookie-notice">{}</div>', "<nav>{}</nav>"]
# The headline, the text and the margin.
LAYOUTS = [
    "<OUTER><h1>{}</h1>{}</OUTER>{}",
    "<OUTER><h1>{}</h1><div>12 May 2020</div>{}</OUTER>{}",
    "<OUTER class=comment title='{}'>{}</OUTER>{}",
    "<OUTER title='{}'>{}</OUTER>{}",
    '<a href="/">Home</a><OUTER><h1>{}</h1>{}</OUTER>{}<footer>Gazette</footer>',
    "<nav>Home</nav><OUTER title='{}'>{}</OUTER>{}",
    "<main><h1>{}</h1><article>{}</article>{}</main>",
]


def invented_cases(count, real):
    """Their sentences come from the `real` pages, so that only the layout can tell them apart."""
    texts = (text for case in real for text in case.truth.get("paragraphs", [])[:15])
    pattern = r"\b[A-Z][^.!?\n]{50,160}\."
    sentences = [html.escape(found) for text in texts for found in re.findall(pattern, text)[:15]]
    sentences = sorted({text for text in sentences if text.count(" ") > 8 and "{" not in text})
    chance = random.Random(0)
    return [_case(chance, iter(chance.sample(sentences, len(sentences)))) for _ in range(count)]


def _case(chance, sentences):
    def written(found):
        if found[1] in ("word", "line"):
            return " ".join(next(sentences).split()[: 1 if found[1] == "word" else 5])
        count = 1 if found[1] == "sentence" else chance.randint(1, 4)
        return " ".join(next(sentences) for _ in range(count))

    def filled(form):
        return re.sub(r"\{(\w+)\}", written, form)

    def run_of(form):
        return filled(form * chance.choice([1, 1, 2, 3, 5, 10]))

    forms = [chance.choice(PARTS[:7]), *chance.choices(PARTS, k=chance.choice([0, 0, 1, 2, 3]))]
    chance.shuffle(forms)
    boxes = [chance.choice(BOXES).replace("NAME", f"c{n}") for n in range(len(forms))]
    text = "".join(box.format(run_of(form)) for box, form in zip(boxes, forms, strict=True))
    if chance.random() < 0.1:
        posts = chance.choice(LIVE_POSTS) * chance.randint(3, 15)
        text = filled(f"{chance.choice(SUMMARIES)}<div>{posts}</div>")
    elif chance.random() < 0.2:
        text = filled("<p>{sentence}</p>") + chance.choice(ODD_WRAPPERS).format(text)
    elif chance.random() < 0.04:
        text = filled("<p>{sentence}</p>" + PHOTO * 10)
    elif chance.random() < 0.2:
        text = filled(chance.choice(SUMMARIES)) + text
    elif chance.random() < 0.05:  # scripts would draw it
        page = f"<div id=app></div>{chance.choice(FRAMES).format(run_of(PARTS[0]))}"
        return Case("", "invented", "", page.encode(), {"lines": []})
    truth = {"lines": re.split("<.*?>", re.sub(r"</?a\b.*?>", "", text))}
    interruption, share = chance.choice(INTERRUPTIONS), chance.choice([0, 0.1, 0.2, 0.4])
    text = re.sub(JOINT, lambda _: filled(interruption) * (chance.random() < share), text)
    title, outer = filled("{line} {word}"), chance.choice(["main", "article", "div"])
    margin, form = chance.choice(MARGINS)
    layout = chance.choice(LAYOUTS).replace("OUTER", outer)
    page = f"<title>{title}</title><body>{layout.format(title, text, margin.format(run_of(form)))}"
    return Case("", "invented", "", f"<meta charset=utf-8>{page}".encode(), truth)
