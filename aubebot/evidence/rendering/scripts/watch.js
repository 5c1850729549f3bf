// Whether the page is still changing, and whether it shows something else than its content.

const LITTLE_TEXT = 200, WALL_TEXT = 600;  // characters
const AROUND_CONTENT = "header, footer, nav, [role=banner], [role=navigation], [role=contentinfo]";
const MEDIA = "img, svg, canvas, video, iframe, frame, embed, object, input, textarea";

const LOADING = "loading|carregando|cargando|chargement|caricamento|wird geladen"
  + "|načítání|ładowanie";
const WAIT = "please wait|one moment|aguarde|um momento|espere|veuillez patienter|bitte warten";
const BUSY = `${LOADING}|${WAIT}|processing|preparing|generating|fetching|waiting|redirecting`
  + "|processando|preparando|gerando|buscando|consultando|aguardando|redirecionando";
// Among other text, the words must be all there is, or trail off.
const WAITING_LINE = new RegExp(`^\\P{L}*(por favor,? )?(${LOADING}|${WAIT})\\P{L}*$`
  + `|(^|\\P{L})(${BUSY}).*(…|\\.\\.\\.)$|^(${BUSY})\\P{L}*\\d ?%$`, "iu");
const WAITING_PAGE = new RegExp(
  `^\\P{L}*(${BUSY})(\\P{L}|$)|(${WAIT})(\\P{L}|$)|(ing|ndo)\\b.*(…|\\.\\.\\.)$`, "iu");
const LOADER_NAME = /spin|loader|loading|skeleton|shimmer/i;

const HUMAN_TEST = new RegExp(
  "(you are|you['’]re|are you|i am|i['’]m) (not )?(a )?(human|robot|bot)\\b|human verification"
  + "|(é|és|sou|eres|soy) (um |un )?(ser )?(humano|rob[ôo])"
  + "|(êtes|suis) (pas )?(un )?(humain|robot)"
  + "|(ein Mensch|kein Roboter) (sind|bin)|nie jeste\\S+ robotem|nej(ste|sem) robot", "i");
const CAPTCHA = "[class*=captcha i], [id*=captcha i], [name*=captcha i], img[src*=captcha i], "
  + "iframe[src*=captcha i], [class*=turnstile], [data-sitekey]";
const OTHER_FIELDS = "textarea:not([name*=captcha i]), select, [type=email], [type=password]";

const changed = new Set();
let lastChanged = [];
const restless = new WeakSet();  // what never stops changing, such as a clock
const observer = new MutationObserver(all => all.forEach(({target}) => changed.add(target)));

async function look() {
  if (!matchMedia("(scripting: none)").matches) await new Promise(painted => {
    requestAnimationFrame(() => requestAnimationFrame(painted));
    setTimeout(painted, 500);  // a frame that is off screen is never painted
  });
  const all = elements(), lines = [...texts()], content = contentOf(lines);
  const roots = [document, ...all.flatMap(element => element.shadowRoot ?? [])];
  for (const root of roots) {
    observer.observe(root, {subtree: true, childList: true, attributes: true, characterData: true});
  }
  const animations = roots.flatMap(root => root.getAnimations());
  const isSparse = content.length < LITTLE_TEXT;
  lastChanged = [...changed];
  changed.clear();
  return {
    loaded: document.readyState === "complete",
    size: all.length + lines.reduce((sum, line) => sum + line.length, 0),
    changing: lastChanged.some(node => !restless.has(node)) || animations.some(willEnd),
    still: !lastChanged.length && !animations.length,
    timers: probed().timers,
    sparse: isSparse,
    loader: loaderAmong(all, lines, animations, isSparse),
    wall: isWall(content) ? content.slice(0, 100) : null,
  };
}

function ignoreRestless() {
  lastChanged.forEach(node => restless.add(node));
  document.getAnimations().filter(willEnd).forEach(animation => restless.add(animation));
}

function willEnd(animation) {
  return animation.playState === "running" && animation.timeline instanceof DocumentTimeline
    && animation.effect.getComputedTiming().endTime < Infinity && !restless.has(animation);
}

function isContent(node) {
  return !closest(node, e => e.matches(AROUND_CONTENT)) && isShown(node)
    && !closest(node, isBanner);
}

// The start of the text that a visitor came for.
function contentOf(lines) {
  let content = "";
  for (const line of lines) {
    if (content.length > WALL_TEXT) break;
    if (isContent(line)) {
      content += line.data.trim().replace(/\s+/g, " ") + " ";
    }
  }
  return content.trim();
}

// The words or the name of something on this screen that stands in for content to come.
function loaderAmong(all, lines, animations, isSparse) {
  const band = currentBand();
  const isInView = node => overlap(boxOf(node), band) && isShown(node) && isOnTop(node);
  const line = lines.find(node => {
    const words = node.data.trim();
    return words.length < 120 && (WAITING_LINE.test(words) || isSparse && WAITING_PAGE.test(words))
      && !closest(node, e => e.matches("a[href], code, pre")) && isInView(node);
  });
  if (line) return line.data.trim();
  const spinning = animations.filter(a => a.effect.getTiming().iterations === Infinity)
    .map(a => a.effect.target).filter(e => LOADER_NAME.test(namesOf(e)));
  const busy = all.filter(e => e.matches("[aria-busy=true], progress:indeterminate")
    || e.matches("img[data-src]") && !e.currentSrc);
  const curtain = closest(document.elementFromPoint(innerWidth / 2, innerHeight / 2), isCurtain);
  const element = curtain ?? [...spinning, ...busy].find(isInView);
  return element ? element.cloneNode().outerHTML.slice(0, 100) : null;
}

// It hides the whole page, and offers nothing to read or to do.
function isCurtain(element) {
  const {backgroundColor, zIndex} = getComputedStyle(element);
  return isFixed(element) && isLarge(element) && zIndex > 0 && backgroundColor.startsWith("rgb(")
    && textOf(element).length < 40 && !element.querySelector("a, button, input, iframe, canvas");
}

function isOnTop(node) {
  const {x, y, width, height} = boxOf(node);
  const top = node.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
  return !top || top.contains(node) || node.contains(top);
}

// A form that has a CAPTCHA among its fields is an ordinary page.
function isWall(content) {
  if (content.length > WALL_TEXT || document.querySelector(OTHER_FIELDS)) return false;
  if (document.querySelectorAll("input[type=text], input:not([type])").length > 1) return false;
  const asks = HUMAN_TEST.test(content), hasCaptcha = document.querySelector(CAPTCHA);
  if (asks) return hasCaptcha || content.length < LITTLE_TEXT && !document.querySelector("article");
  const isAllThereIs = content.length < 20 || /captcha|verif|secur|seguran/i.test(content);
  return hasCaptcha && content.length < LITTLE_TEXT && isAllThereIs;
}

// How many characters of content there are, up to a point. An image counts as many.
function amountOfContent() {
  const hasMedia = elements().some(element => element.matches(MEDIA) && isContent(element));
  return hasMedia ? LITTLE_TEXT : contentOf(texts()).length;
}
