// Scrolls the window or a panel, and says which part of each screen goes into the picture.

const EDGE = 0.25;  // of a screen: bars lie there, and content fades in and out
const areas = [];  // the panels that have been found
let area = null;  // the one being pictured, or null for the window
let start = {left: 0, top: 0};  // its scroll position at the start of its content
let iframes = [];

function scroller() {
  return area ?? document.scrollingElement ?? document.documentElement;
}

// A style that holds until it is cancelled, and that the page's own scripts do not notice.
function impose(element, style, pseudoElement) {
  return element.animate([style, style], {fill: "forwards", pseudoElement});
}

function hiddenIn(element) {
  const style = getComputedStyle(element), scrolls = overflow => /auto|scroll/.test(overflow);
  const down = element.scrollHeight - element.clientHeight;
  // An application may draw its own scroll bar, or lock its content under a dialog.
  const standsForWindow = style.overflowY === "hidden" && down > innerHeight / 2
    && element.clientHeight > innerHeight / 2 && element.clientWidth > innerWidth / 2
    && document.scrollingElement?.scrollHeight < innerHeight * 1.2;
  return Math.max(scrolls(style.overflowY) || standsForWindow ? down : 0,
    scrolls(style.overflowX) ? element.scrollWidth - element.clientWidth : 0);
}

// The numbers of the panels with a scroll bar of their own, the largest first.
function findPanels() {
  const {documentElement: root, body} = document;
  const isWindow = e => e === root || e === body && getComputedStyle(root).overflow === "visible";
  const size = e => e.clientWidth * e.clientHeight;
  const panels = elements().filter(e => e.clientWidth > 50 && e.clientHeight > 30 && !isWindow(e)
    && hiddenIn(e) > 20 && isShown(e) && !closest(e, isBanner));
  areas.push(...panels.filter(panel => !areas.includes(panel)));
  return panels.sort((a, b) => size(b) - size(a)).map(panel => areas.indexOf(panel));
}

// Whether one screenshot of the whole page, and the browser's own printing, would be faithful.
function isPlain() {
  const isSpecial = element => {
    const style = getComputedStyle(element);
    return (/fixed|sticky/.test(style.position) || style.contentVisibility === "auto"
      || style.position === "absolute" && isBanner(element)) && element.checkVisibility();
  };
  return scroller().scrollWidth <= innerWidth && !findPanels().length && !findFrames().length
    && !elements().some(isSpecial);
}

function findFrames() {
  iframes = elements().filter(e => e.matches("iframe, frame") && isShown(e));
  return iframes.map((frame, number) => number);
}

// Brings a frame on screen. Returns where it is.
function revealFrame(number) {
  iframes[number].scrollIntoView({block: "center", inline: "center", behavior: "instant"});
  area = iframes[number];
  const {x, y, width, height, lostX, lostY} = visibleBox();
  return {x: x - lostX, y: y - lostY, width, height};
}

function windowScrolls() {
  area = null;
  const {height, full_height} = view();
  return full_height > height + 20 && getComputedStyle(scroller()).overflowY !== "hidden";
}

function enter(number) {
  area = areas[number] ?? null;
  area?.scrollIntoView({block: "center", inline: "center", behavior: "instant"});
  // A page may keep itself from scrolling under a dialog in this way.
  if (document.body && isFixed(document.body)) impose(document.body, {position: "absolute"});
  impose(area ?? document.documentElement, {scrollSnapType: "none", overflowAnchor: "none"});
  // The start is negative where content runs upwards or leftwards.
  scroller().scrollTo({left: -1e9, top: -1e9, behavior: "instant"});
  start = {left: scroller().scrollLeft, top: scroller().scrollTop};
  bannersPictured.clear();
  return view();
}

function scrollArea(left, top) {
  scroller().scrollTo({left: start.left + left, top: start.top + top, behavior: "instant"});
  return view();
}

// False if it is at its end.
function scrollOneScreen() {
  const {top, height, is_last} = view();
  return !is_last && scrollArea(0, top + height).top > top;
}

// Where the area is on screen, and how much of its top and left is out of sight.
function visibleBox() {
  if (!area) return {x: 0, y: 0, width: innerWidth, height: innerHeight, lostX: 0, lostY: 0};
  const box = boxOf(area), left = box.left + area.clientLeft, top = box.top + area.clientTop;
  const x = Math.max(left, 0), y = Math.max(top, 0);
  const width = Math.min(left + area.clientWidth, innerWidth) - x;
  const height = Math.min(top + area.clientHeight, innerHeight) - y;
  return {x, y, width, height, lostX: x - left, lostY: y - top};
}

function view() {
  const element = scroller(), {x, y, width, height, lostX, lostY} = visibleBox();
  const left = element.scrollLeft - start.left;
  const top = element.scrollTop - start.top;
  const clips = e => e && /hidden|clip/.test(getComputedStyle(e).overflowX);
  const isClipped = area ? clips(area) : clips(document.documentElement) || clips(document.body);
  return {
    x, y, width, height, left: left + lostX, top: top + lostY, window_width: innerWidth,
    full_width: isClipped ? width : Math.max(element.scrollWidth, width),
    full_height: Math.max(element.scrollHeight, height),
    is_first: top < 1,
    is_last: top + (area?.clientHeight ?? innerHeight) > element.scrollHeight - 2,
  };
}

// The part of the window that this screen adds to the picture.
function currentBand() {
  const {x, y, width, height, is_first, is_last} = view();
  const top = y + (is_first ? 0 : EDGE * height), bottom = y + height * (is_last ? 1 : 1 - EDGE);
  return {left: x, right: x + width, top, bottom};
}
