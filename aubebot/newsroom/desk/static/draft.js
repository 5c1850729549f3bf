// Saves the draft as it is typed. Until the server has it, the browser keeps a copy.
"use strict";

const form = document.getElementById("draft-form");
const box = document.getElementById("text");
const note = document.getElementById("saved");
const spareName = `draft-${form.dataset.story}`;
let onServer = box.value;
let saving = Promise.resolve(true);
let timer;

function tell(text, failed = false) {
  note.textContent = text;
  note.classList.toggle("failed", failed);
}

function spare(action) {
  try {
    return action(localStorage);
  } catch {
    return null; // storage is full or forbidden
  }
}

async function send() {
  const text = box.value;
  if (text === onServer) return true;
  const body = new URLSearchParams(new FormData(form));
  body.set("action", "autosave");
  // Built on the origin, because fetch refuses a page address that holds a password.
  const address = location.origin + form.getAttribute("action");
  const signal = AbortSignal.timeout(10000);
  const answer = await fetch(address, { method: "POST", body, signal }).catch(() => null);
  if (answer?.status !== 204) {
    tell("Not saved: the desk does not take it. Trying again.", true);
    saveIn(5000);
    return false;
  }
  onServer = text;
  spare((store) => store.getItem(spareName) === text && store.removeItem(spareName));
  if (box.value === text) tell("Saved");
  return true;
}

// One at a time, so that an older text cannot arrive last.
function save() {
  saving = saving.then(send);
  return saving;
}

function saveIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(save, milliseconds);
}

function changed() {
  const verdict = document.getElementById("verdict");
  if (verdict) {
    verdict.className = "notice plain";
    verdict.textContent = "Changed since the last check.";
  }
  if (box.value === onServer) {
    spare((store) => store.removeItem(spareName));
  } else {
    spare((store) => store.setItem(spareName, box.value));
    tell("Saving…");
  }
  saveIn(700);
}

box.addEventListener("input", changed);

// Any form or link of this page waits until the text is safe.
function afterSaving(event, carryOn) {
  if (box.value === onServer) return;
  event.preventDefault();
  save().then((saved) => saved && setTimeout(carryOn));
}

document.addEventListener("submit", (event) => {
  const { target, submitter } = event;
  afterSaving(event, () => target.requestSubmit(submitter));
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a:not([target], [download])");
  if (link && !event.ctrlKey && !event.metaKey) afterSaving(event, () => link.click());
  const line = event.target.dataset.line;
  if (line) {
    const lines = box.value.split("\n").slice(0, Number(line));
    const end = lines.join("\n").length;
    box.setSelectionRange(end, end);
    box.focus();
    box.setSelectionRange(end - lines.at(-1).length, end);
  }
});

addEventListener("beforeunload", (event) => {
  if (box.value !== onServer) event.preventDefault();
});

const unsaved = spare((store) => store.getItem(spareName));
if (unsaved !== null) {
  box.value = unsaved;
  changed();
}
