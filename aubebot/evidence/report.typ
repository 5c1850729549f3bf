// How the elements of report.html look on paper. pdf.py passes them as data, so that no text of
// others is ever read as Typst.
#let report = json(bytes(sys.inputs.report))
#let all(node, ..tags) = node.children.filter(c => type(c) != str and c.tag in tags.pos())
#let one(node, tag) = all(node, tag).first()
#let body = one(report, "body")
#let numbered(pattern, n, total) = pattern.replace("{n}", str(n)).replace("{total}", str(total))
#let mono = text.with(font: "DejaVu Sans Mono", size: 7.3pt)
#let small = text.with(size: 8.5pt, fill: luma(60))

// Made once, since each takes milliseconds.
#let (address, spaces) = (regex("^https?://[!-~]+$"), regex("[ \t\r\n]+"))
#let (long-name, long-word) = (regex("[0-9A-Za-z]{30,}"), regex("\S{40,}"))

// A long word gets places at which its line can end. An address has some, and each costs memory.
#let breakable(words) = {
  let long = if words.contains(address) { long-name } else { long-word }
  if not words.contains(long) { return words }
  show long: word => word.text.clusters().chunks(8).map(c => box(c.join())).join()
  words
}

#let draw(node) = {
  if type(node) == str { return breakable(node.replace(spaces, " ")) }
  let inside(parent) = parent.children.map(draw).join()
  let blocks(parent) = parent.children.filter(c => type(c) != str).map(draw).join()
  let tag = node.tag

  if tag == "section" {
    pagebreak(weak: true)
    blocks(node)
  } else if tag in ("h1", "h2", "h3") {
    heading(level: int(tag.last()), inside(node))
  } else if node.class == "signature" {
    block(breakable: false, blocks(node))
  } else if node.class == "blank" {
    block(above: 3em, width: 70%, stroke: (top: 0.5pt), inset: (top: 4pt), small(inside(node)))
  } else if tag == "div" {
    let ink = rgb(if "bad" in node.class { "#a32020" } else { "#286140" })
    let style = (fill: ink.lighten(92%), stroke: (left: 3pt + ink), inset: 8pt, width: 100%)
    block(..style, sticky: true, breakable: false, blocks(node))
  } else if tag == "p" {
    par(inside(node))
  } else if tag in ("ul", "ol") {
    (if tag == "ul" { list } else { enum })(..all(node, "li").map(inside))
  } else if tag in ("pre", "blockquote") {
    let words = node.children.join()
    let style = if tag == "pre" { mono } else { breakable }
    block(fill: luma(244), inset: 6pt, width: 100%, style(words))
  } else if tag == "table" {
    let cells(row) = all(row, "th", "td").map(draw)
    let columns = (
      facts: (11.5em, 1fr), pages: (2.5em, 1fr, 15em), sums: (1fr, 290pt), reasons: (1fr, 1fr),
    )
    table(
      columns: columns.at(node.class),
      ..all(node, "thead").map(head => table.header(..cells(one(head, "tr")))),
      ..all(node, "tr").map(cells).flatten(),
    )
  } else if tag == "figure" {
    let parts = one(node, "img").parts
    for (n, part) in parts.enumerate(start: 1) {
      let caption = inside(one(node, "figcaption"))
      if parts.len() > 1 { caption += " " + numbered(body.data-part, n, parts.len()) }
      block(breakable: false, stack(spacing: 5pt, small(caption), box(
        stroke: 0.5pt + luma(120),
        outset: 0.5pt,
        image(part.file, width: part.width * 1pt, height: part.height * 1pt),
      )))
    }
  } else if tag in ("strong", "th") {
    strong(inside(node))
  } else if tag == "code" {
    mono(if node.class == "hash" { node.children.join() } else { inside(node) })
  } else if tag == "bdi" {
    "\u{2068}" + inside(node) + "\u{2069}"
  } else if tag == "br" {
    linebreak()
  } else {
    inside(node)
  }
}

#set document(title: one(one(report, "head"), "title").children.join(), date: none)
#set text(size: 10.5pt, lang: report.lang, ligatures: false)
#set table(stroke: (_, _) => (bottom: 0.4pt + luma(200)), inset: (left: 0pt, right: 6pt, y: 4pt))
#show table: set text(size: 9.5pt)
#show heading: set block(above: 1.3em, below: 0.7em)
#show heading.where(level: 1): set text(size: 20pt)
#set page(
  paper: "a4",
  margin: (x: 57pt, y: 68pt),
  header: small(draw(one(body, "header"))),
  footer: small(grid(
    columns: (1fr, auto),
    draw(one(body, "footer")),
    context numbered(body.data-sheet, here().page(), counter(page).final().first()),
  )),
)

#all(body, "section").map(draw).join()
