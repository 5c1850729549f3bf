// Text that the desk does not have yet waits in the browser. Every page of the desk sends it.
"use strict";

const unsaved = (() => {
  const prefix = "unsaved ";
  const token = document.currentScript.dataset.token;

  function storage(action) {
    try {
      return action(localStorage) ?? true;
    } catch {
      return false; // it is full or forbidden
    }
  }

  // Each change of each page has its own key, so that no tab can remove another's newer text.
  const keyOf = (change) => change.oldKey ?? `${prefix}${change.sitting} ${change.serial}`;
  const keep = (change) => storage((store) => store.setItem(keyOf(change), JSON.stringify(change)));
  const forget = (change) => storage((store) => store.removeItem(keyOf(change)));

  // Built on the origin, because fetch refuses a page address that holds a password.
  const addressOf = (change) => `${location.origin}/stories/${change.story}/draft`;

  function bodyOf(change) {
    const body = new URLSearchParams(change.form);
    body.set("csrf_token", token);
    body.set("action", "autosave");
    return body;
  }

  // The draft's state, or null if the desk did not take the change. Sending twice is harmless.
  async function send(change) {
    try {
      const options = { method: "POST", body: bodyOf(change), signal: AbortSignal.timeout(15000) };
      const state = await (await fetch(addressOf(change), options)).json();
      forget(change);
      return state;
    } catch {
      return null;
    }
  }

  const sendWhileLeaving = (change) => navigator.sendBeacon(addressOf(change), bodyOf(change));

  function waiting() {
    const changes = [];
    storage((store) => {
      for (const [key, value] of Object.entries(store)) {
        const [, story] = key.match(/^draft-(\d+)$/) ?? [];
        if (key.startsWith(prefix)) changes.push(JSON.parse(value));
        // Release 0.1.0 kept one text for each story.
        if (story) changes.push({ story, form: { text: value }, oldKey: key });
      }
    });
    return changes;
  }

  async function sendWaiting(changes) {
    const taken = [];
    const left = [];
    for (const change of changes) {
      const state = await send(change);
      if (state) taken.push(state);
      else left.push(change);
    }
    if (left.length) setTimeout(sendWaiting, 3000, left);
    dispatchEvent(new CustomEvent("unsaved-sent", { detail: { taken, left } }));
  }

  const found = waiting();
  addEventListener("DOMContentLoaded", () => sendWaiting(found));
  return { keep, forget, send, sendWhileLeaving };
})();
