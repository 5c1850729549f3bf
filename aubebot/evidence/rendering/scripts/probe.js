// Runs before the page's own scripts, and among them: it notes what they are waiting for.
(() => {
  const {setTimeout, setInterval, clearTimeout, requestAnimationFrame, fetch, CustomEvent} = window;
  const now = performance.now.bind(performance), {stringify} = JSON, {URL} = window;

  // A page with a timer pending may be about to show more.
  const timers = new Map();
  let framesAsked = 0;
  window.setTimeout = (action, delay, ...rest) => {
    const id = setTimeout(action, delay, ...rest);
    timers.set(id, {delay: +delay || 0, start: now()});
    setTimeout(() => timers.delete(id), delay);
    return id;
  };
  window.setInterval = (action, delay, ...rest) => {
    const id = setInterval(action, delay, ...rest);
    timers.set(id, {delay: +delay || 1, start: now(), repeats: true});
    return id;
  };
  window.clearTimeout = window.clearInterval = id => {
    clearTimeout(id);
    timers.delete(id);
  };
  window.requestAnimationFrame = action => {
    framesAsked++;
    requestAnimationFrame(() => framesAsked--);
    return requestAnimationFrame(action);
  };

  // A request whose answer no script reads cannot change the page, whatever its address.
  const isRead = new Map(), onReading = new WeakMap();
  class Answer extends Promise {  // `await` calls the `then` of a subclass
    static [Symbol.species] = Promise;
    then(onAnswer, onFailure) {
      if (onAnswer) onReading.get(this)?.();
      return super.then(onAnswer, onFailure);
    }
  }
  const sent = address => {
    const url = URL.parse(address?.url ?? address, document.baseURI)?.href.split("#")[0];
    if (!isRead.has(url)) isRead.set(url, false);
    return () => isRead.set(url, true);
  };
  window.fetch = (address, options) => {
    const answer = fetch(address, options), read = sent(address);
    if (!options?.keepalive && options?.mode !== "no-cors") onReading.set(answer, read);
    return Object.setPrototypeOf(answer, Answer.prototype);
  };
  const xhr = XMLHttpRequest.prototype, {open, send, addEventListener: listen} = xhr;
  const addresses = new WeakMap(), heard = new WeakSet();
  xhr.open = function (...given) {
    addresses.set(this, given[1]);
    if (given[2] === false) heard.add(this);  // the script waits for it
    return open.apply(this, given);
  };
  xhr.addEventListener = function (...given) {
    heard.add(this);
    return listen.apply(this, given);
  };
  xhr.send = function (body) {
    const read = sent(addresses.get(this));
    queueMicrotask(() => {  // a handler may be set just after
      if (heard.has(this) || this.onload || this.onloadend || this.onreadystatechange) read();
    });
    return send.call(this, body);
  };

  // Events are all that passes between this script and the others.
  addEventListener("aubebot-ask", () => {
    const pending = [...timers.values()].map(({delay, start, repeats}) => (
      {delay, left: delay - (repeats ? (now() - start) % delay : now() - start)}));
    if (framesAsked) pending.push({delay: -1, left: 16});
    const unread = [...isRead.keys()].filter(url => !isRead.get(url));
    dispatchEvent(new CustomEvent("aubebot-tell", {detail: stringify({timers: pending, unread})}));
  });

  // What a closed shadow root shows could not be preserved.
  const {attachShadow} = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    return attachShadow.call(this, {...options, mode: "open"});
  };

  // A navigation that is denied only at the relay has already stopped the parser.
  if (window === top) navigation.addEventListener("navigate", event => {
    if (event.destination.sameDocument || !/^http/.test(event.destination.url)) return;
    event.preventDefault();
    console.debug(`Blocked going to '${event.destination.url}' as if sandboxed`);
  });
})();
