// What the other scripts share: the page's elements and texts, shadow roots included.

function elements(root = document) {
  return [...root.querySelectorAll("*")].flatMap(
    element => element.shadowRoot ? [element, ...elements(element.shadowRoot)] : element);
}

function parentOf(node) {
  return node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
}

// The nearest element that passes the test, from this node upwards.
function closest(node, test) {
  while (node && !(node instanceof Element && test(node))) node = parentOf(node);
  return node;
}

function* texts(root = document) {
  if (root.shadowRoot) yield* texts(root.shadowRoot);
  for (let node = root.firstChild; node; node = node.nextSibling) {
    if (node instanceof Text) {
      if (node.data.trim()) yield node;
    } else if (!/^(head|script|style|noscript)$/.test(node.localName)) {
      yield* texts(node);
    }
  }
}

function textOf(element) {
  return [...texts(element)].map(node => node.data.trim()).join(" ");
}

function boxOf(node) {
  if (node instanceof Element) return node.getBoundingClientRect();
  const range = new Range();
  range.selectNode(node);
  return range.getBoundingClientRect();
}

function isShown(node) {
  const element = closest(node, e => getComputedStyle(e).display !== "contents");
  if (!element?.checkVisibility({opacityProperty: true, visibilityProperty: true})) return false;
  const {width, height} = boxOf(node);
  return width > 1 && height > 1;
}

function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function namesOf(element) {
  return `${element.localName} ${element.getAttribute("id")} ${element.getAttribute("class")}`;
}

// What probe.js has noted. It does not run where a page may have no scripts.
function probed() {
  let told = '{"timers": [], "unread": []}';
  addEventListener("aubebot-tell", event => told = event.detail, {once: true});
  dispatchEvent(new Event("aubebot-ask"));
  return JSON.parse(told);
}
