// What each screen showed, for a page may remove or fade it once it has scrolled by.

const FADING = ["opacity", "visibility", "transform", "filter", "clip-path"];
const seenStyles = new Map();  // by element, as it looked at its plainest
const seenPieces = new Map();  // by area: its texts and images, each with its place
const seenLinks = new Map();  // by address: what the page says of it

const ACTION_MARKS = "[data-method]:not([data-method=get i]), [data-confirm], [data-remote=true], "
  + "[data-turbo-method]:not([data-turbo-method=get i]), [data-turbo-confirm], [data-action], "
  + "[hx-post], [hx-put], [hx-patch], [hx-delete], [hx-confirm], [role=button], "
  + "[onclick*=confirm], [onclick*=submit]";

// The area's texts and images as they now lie, measured from the start of its content.
function piecesOf(owner) {
  const element = owner ?? document.scrollingElement ?? document.documentElement;
  const {x, y} = owner ? boxOf(owner) : {x: 0, y: 0};
  const left = x + (owner?.clientLeft ?? 0) - element.scrollLeft;
  const top = y + (owner?.clientTop ?? 0) - element.scrollTop;
  const nodes = [...texts(owner ?? document), ...(owner ?? document).querySelectorAll("img")];
  return nodes.map(node => {
    const onScreen = boxOf(node), {width, height} = onScreen;
    const place = new DOMRect(onScreen.x - left, onScreen.y - top, width, height);
    return {node, onScreen, place, content: node.data ?? node.currentSrc};
  });
}

// Notes what is on screen, down to this height. Returns the texts that are new.
function record(height) {
  const band = {...currentBand(), bottom: view().y + height}, found = [];
  noteLinks();
  for (const element of elements().filter(e => overlap(boxOf(e), band))) {
    const style = getComputedStyle(element);
    if (style.visibility === "visible" && style.opacity >= (seenStyles.get(element)?.[0] ?? 0)) {
      seenStyles.set(element, FADING.map(name => style.getPropertyValue(name)));
    }
  }
  if (!seenPieces.has(area)) seenPieces.set(area, new Map());
  for (const piece of piecesOf(area)) {
    const {node, onScreen, place, content} = piece;
    const key = `${Math.round(place.x)} ${Math.round(place.y)} ${content}`;
    if (seenPieces.get(area).has(key) || !overlap(onScreen, band) || !isShown(node)) continue;
    if (closest(node, e => areas.includes(e)) !== area) continue;  // a panel has its own turn
    const {font, fontSize, color} = getComputedStyle(parentOf(node));
    seenPieces.get(area).set(key, {...piece, font, color});
    if (node instanceof Text) {
      const [left, top] = [place.x - start.left, place.y - start.top];
      found.push([left, top, place.width, place.height, parseFloat(fontSize), content]);
    }
  }
  return found;
}

// What the area showed at places that are now empty, as in a list that draws only its visible rows.
function piecesLost(owner) {
  const isGone = ({node, content}) => !node.isConnected || !boxOf(node).width
    || (node.data ?? node.currentSrc) !== content;
  const gone = [...seenPieces.get(owner)?.values() ?? []].filter(isGone);
  const present = gone.length ? piecesOf(owner) : [];
  const isTaken = ({node, place}) => present.some(
    other => other.node.nodeType === node.nodeType && overlap(other.place, place));
  return gone.filter(piece => !isTaken(piece));
}

// The style that undoes the fading of an element that has left the screen.
function styleWhenSeen(element) {
  const seen = seenStyles.get(element), style = getComputedStyle(element);
  if (!seen || style.opacity >= seen[0] && style.visibility === seen[1]) return "";
  if (overlap(boxOf(element), new DOMRect(0, 0, innerWidth, innerHeight * (1 - EDGE)))) return "";
  return FADING.map((name, n) => `;${name}:${seen[n]}!important`).join("");
}

function noteLinks() {
  const saysNone = document.querySelector(
    "meta[name=robots i]:is([content*=nofollow i], [content=none i])");
  for (const link of elements().filter(e => e.matches("a[href], area[href]"))) {
    const url = URL.parse(link.getAttribute("href"), document.baseURI)?.href;
    const isUnwanted = saysNone || link.matches("[rel~=nofollow i]");
    const mark = link.matches(ACTION_MARKS) ? "action" : isUnwanted ? "nofollow" : null;
    if (url) seenLinks.set(url, seenLinks.get(url) ?? mark);
  }
}

// The images and media that the page names, whether or not the browser has asked for them.
function namedFiles(all) {
  const inSet = set => [...set.matchAll(/[\s,]*(\S*[^\s,])(?:,|\s+[^,]*|$)/g)].map(m => m[1]);
  const named = all.filter(e => e.matches("img, source, video, audio, track")).flatMap(e => [
    ...["src", "data-src", "poster"].flatMap(name => e.getAttribute(name) || []),
    ...["srcset", "data-srcset"].flatMap(name => inSet(e.getAttribute(name) ?? "")),
  ]);
  return named.map(address => URL.parse(address, document.baseURI)?.href.split("#")[0])
    .filter(url => url?.startsWith("http"));
}

// Whether most of the text lies where no scroll bar leads, as when a script moves it instead.
function isMostlyOutOfReach() {
  const end = Math.max(document.scrollingElement?.scrollHeight ?? 0, innerHeight) - scrollY;
  const lines = [...texts()], length = some => some.reduce((sum, line) => sum + line.length, 0);
  const beyond = lines.filter(line => boxOf(line).top > end && isShown(line)
    && !closest(line, e => areas.includes(e) || isFixed(e)));
  return length(beyond) > 0 && length(beyond) > length(lines.filter(isShown)) / 2;
}

// All that the page's record needs, besides its pictures and its DOM.
function inventory() {
  noteLinks();
  const all = elements(), isLargeEnough = e => boxOf(e).width >= 50 && boxOf(e).height >= 50;
  const embedded = all.filter(e => e.matches("img, iframe, frame") && isShown(e));
  const refresh = document.querySelector("meta[http-equiv=refresh i]")?.content
    .match(/^\s*[12]?\d\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i);  // within 30 s
  return {
    title: document.title,
    links: [...seenLinks],
    named: namedFiles(all),
    prominent: embedded.filter(e => isLargeEnough(e) || e.alt).map(e => e.currentSrc || e.src),
    unread: probed().unread,
    content: amountOfContent(),
    is_cut: isMostlyOutOfReach(),
    refresh: refresh && URL.parse(refresh[1], document.baseURI)?.href || null,
  };
}
