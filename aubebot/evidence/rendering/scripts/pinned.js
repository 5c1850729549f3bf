// What is pinned to the window would cover some content on every screen. It is pictured once.

const CONSENT_NAME = /cookie|consent|gdpr|lgpd|rgpd|onetrust|didomi|usercentrics|sp_message|\bcmp/i;
const CONSENT_WORDS = /\bcookies?\b|\b(gdpr|lgpd|rgpd)\b|your privacy|sua privacidade/i;
const imposed = [];  // the styles that hold for this screen's picture
const bannersPictured = new Set();
let banners = [];  // on this screen, with their backdrops

function isFixed(element) {
  return getComputedStyle(element).position === "fixed" && !element.offsetParent;
}

function isLarge(element) {
  const {width, height} = boxOf(element);
  return width * height > innerWidth * innerHeight * 0.6;
}

function holdsContent(element) {
  if (closest(area, e => e === element) || element.querySelector("main")) return true;
  const length = isLarge(element) ? textOf(element).length : 0;
  const isLong = length > 1500 || [...element.querySelectorAll(":scope > *")].some(
    child => child.offsetHeight > innerHeight * 1.5);
  return length > 0 && isLong && length > textOf(document).length / 2;
}

function isBanner(element) {
  const {position} = getComputedStyle(element), isNamed = CONSENT_NAME.test(namesOf(element));
  const floats = /fixed|sticky/.test(position) || position === "absolute" && isNamed;
  if (!floats || element.matches("header, nav, body") || holdsContent(element)) return false;
  const inSentence = line => line.data.trim().length > 15 && CONSENT_WORDS.test(line.data)
    && !closest(line, e => e.matches("a, nav")) && isShown(line);
  return isNamed && position === "fixed" && boxOf(element).width > 150
    || [...texts(element)].some(inSentence);
}

// It dims the page behind a dialog.
function isBackdrop(element) {
  return isLarge(element) && getComputedStyle(element).zIndex > 0 && !textOf(element)
    && !element.querySelector("canvas, img, video, iframe") && !element.matches("canvas");
}

function hide(element) {
  imposed.push(impose(element, {opacity: 0}), impose(element, {opacity: 0}, "::backdrop"));
}

// Readies this screen for its picture. A panel that is pictured `alone` shows nothing pinned.
function dress(alone) {
  const {is_first, is_last, left} = view(), screen = new DOMRect(0, 0, innerWidth, innerHeight);
  const shown = [];
  for (const element of elements()) {
    const {position} = getComputedStyle(element);
    if (position === "static" || position === "relative") continue;
    const banner = isBanner(element), box = boxOf(element);
    if (position === "sticky" && !banner && !isLarge(element)) {
      imposed.push(impose(element, {top: "auto", bottom: "auto", left: "auto", right: "auto"}));
    }
    if (!(banner || isFixed(element)) || !isShown(element) || holdsContent(element)) continue;
    const isScenery = isLarge(element) && !banner && !isBackdrop(element) && !textOf(element);
    if (isScenery || !overlap(box, screen)) continue;
    const isLow = box.top > innerHeight / 3 && box.bottom > innerHeight * (1 - EDGE);
    const isNew = !bannersPictured.has(element) || position === "absolute";  // which scrolls away
    const isDue = banner ? isNew : isLow ? is_last : is_first;
    if (isDue && !alone && left < 1) shown.push(element);
    else hide(element);
  }
  banners = shown.filter(isBanner);
  banners.forEach(banner => bannersPictured.add(banner));
  if (banners.length) banners.push(...shown.filter(isBackdrop));
  const isDialog = element => boxOf(element).bottom > innerHeight * (1 - EDGE)
    && boxOf(element).left < innerWidth / 2 && boxOf(element).right > innerWidth / 2;
  return {has_banner: banners.length > 0, is_covered: banners.length > 0 || shown.some(isDialog)};
}

function hideBanners() {
  banners.forEach(hide);
}

function undress() {
  imposed.splice(0).forEach(animation => animation.cancel());
}
