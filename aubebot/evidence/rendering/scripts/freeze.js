// The DOM as markup that neither runs nor fetches anything. It is a list of parts: text, and
// objects for what dom.py fills in from the answers that the page was given.

const VOID = /^(area|br|col|embed|hr|img|input|meta|source|track|wbr)$/;
const REMOVED = "script, noscript, link, style, base, source, track, param, plaintext, "
  + "meta[http-equiv], meta[charset]";
// Attributes that run or fetch something, or whose present state is written instead.
const DROPPED = new RegExp("^(on.*|src|srcset|srcdoc|(xlink:)?href|poster|background|data|ping"
  + "|(form)?action|manifest|loading|style|checked|selected|shadowroot.*|attributionsrc)$", "i");

function escaped(text) {
  return text.replace(/[&<>"]/g, c => ({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})[c]);
}

function freeze() {
  findFrames();
  area = null;
  const doctype = document.compatMode === "CSS1Compat" ? "<!DOCTYPE html>" : "";
  const parts = [];
  for (const part of frozen(document.documentElement)) {
    const joins = typeof part === "string" && typeof parts.at(-1) === "string";
    parts.push(joins ? parts.pop() + part : part);
  }
  return {doctype, base: document.baseURI, parts};
}

function* frozen(node) {
  if (node instanceof Text) return yield escaped(node.data);
  if (!(node instanceof Element)) return;
  const name = node.localName;
  if (node.matches("link, style") && node.sheet) return yield* frozenSheet(node.sheet);
  if (node.matches(REMOVED)) {
    // It keeps its place, on which selectors such as :nth-child depend.
    const source = escaped(node.getAttribute("src") ?? node.getAttribute("href") ?? "");
    return yield `<template data-removed="${name}" data-source="${source}"></template>`;
  }
  const lost = name === "body" || areas.includes(node)
    ? piecesLost(areas.includes(node) ? node : null) : [];
  yield `<${name}`;
  yield* frozenAttributes(node, lost.length && areas.includes(node));
  yield ">";
  if (name === "frame" || VOID.test(name) && node instanceof HTMLElement) return;
  if (node.shadowRoot) {
    yield '<template shadowrootmode="open">';
    yield* frozenChildren(node.shadowRoot);
    yield "</template>";
  }
  if (name === "textarea") yield escaped(node.value);
  else if (name !== "iframe") yield* frozenChildren(node);
  for (const piece of lost) yield* frozenPiece(piece);
  if (name === "body") for (const sheet of document.adoptedStyleSheets) yield* frozenSheet(sheet);
  yield `</${name}>`;
}

function* frozenChildren(parent) {
  for (const child of parent.childNodes) yield* frozen(child);
  for (const sheet of parent.adoptedStyleSheets ?? []) yield* frozenSheet(sheet);
}

// The rules in force, which scripts may have changed. Those from another origin cannot be read,
// and a shorthand with a variable may come back empty: the sheet's source then goes first.
function* frozenSheet(sheet) {
  if (sheet.disabled || sheet.ownerNode?.matches("[rel~=alternate]")) return;
  let rules = null;
  try {
    rules = [...sheet.cssRules].map(rule => rule.cssText).join("\n");
  } catch {}
  yield sheet.media.length ? `<style media="${escaped(sheet.media.mediaText)}">` : "<style>";
  if (rules === null || rules.includes(": ;")) {
    yield sheet.href ? {sheet: sheet.href} : {css: sheet.ownerNode?.textContent ?? ""};
  }
  yield {css: rules ?? "", from: sheet.href};
  yield "</style>";
}

function* frozenAttributes(element, holdsPieces) {
  const attribute = (name, value) => ` ${name}="${escaped(String(value))}"`;
  const isField = element.matches("input:not([type=password], [type=file])");
  for (const {name, value} of Reflect.get(Element.prototype, "attributes", element)) {
    if (!DROPPED.test(name)) {
      yield attribute(name, isField && name === "value" ? element.value : value);
    } else if (/href$/.test(name) && value.startsWith("#")) {
      yield attribute(name, value);
    } else if (/^(src|(xlink:)?href|action|data)$/.test(name) && !value.startsWith("data:")) {
      yield attribute(`data-original-${name.replace("xlink:", "")}`, value);
    }
  }
  if (element.matches("a[href]:not([href^='#'])")) {  // it shows where it led, and leads nowhere
    yield attribute("href", `#${element.getAttribute("href")}`);
  }
  if (isField && element.value && !element.hasAttribute("value")) {
    yield attribute("value", element.value);
  }
  if (element.matches(":checked")) yield element.matches("option") ? " selected" : " checked";
  yield* frozenSource(element);

  let style = (element.getAttribute("style") ?? "") + styleWhenSeen(element);
  if (holdsPieces && getComputedStyle(element).position === "static") style += ";position:relative";
  if (element.matches("canvas")) style += `;background:url(${pixelsOf(element)}) 0 0/100% 100%`;
  if (style) yield* [' style="', {style}, '"'];
}

function* frozenSource(element) {
  const file = (name, url) => url ? [` ${name}="`, {file: url}, '"'] : [];
  if (element.matches("img")) {
    const url = element.currentSrc;
    yield* file("src", url.startsWith("blob:") ? pixelsOf(element) : url);
    // Without its srcset, an image made for a dense screen would grow.
    const isSized = element.hasAttribute("width") || element.hasAttribute("height");
    const hasChoice = element.matches("[srcset], picture > *");
    if (hasChoice && !isSized) yield ` width="${element.naturalWidth}"`;
  } else if (element instanceof SVGImageElement) {
    yield* file("href", element.href.baseVal);
  } else if (element.matches("video")) {
    yield* file("poster", element.poster);
  } else if (iframes.includes(element)) {
    yield* [' srcdoc="', {frame: iframes.indexOf(element)}, '"'];
  }
}

function pixelsOf(element) {
  const canvas = document.createElement("canvas");
  canvas.width = element.naturalWidth ?? element.width;
  canvas.height = element.naturalHeight ?? element.height;
  try {
    canvas.getContext("2d").drawImage(element, 0, 0);
    return canvas.toDataURL();
  } catch {
    return "";  // it holds pixels from another origin
  }
}

function* frozenPiece({node, place, content, font, color}) {
  const style = `all:initial;position:absolute;left:${place.x}px;top:${place.y}px;`
    + `width:${Math.ceil(place.width) + 1}px;height:${place.height}px;font:${font};color:${color}`;
  const attributes = `data-shown-while-scrolling style="${escaped(style)}"`;
  if (node instanceof Text) yield `<div ${attributes}>${escaped(content)}</div>`;
  else yield* [`<img ${attributes} src="`, {file: content}, '">'];
}
