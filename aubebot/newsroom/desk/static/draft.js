// Saves the draft as it is typed. Until the desk has a change, unsaved.js keeps it in the browser.
"use strict";

const form = document.getElementById("draft-form");
const fields = form.elements;
const story = Number(form.dataset.story);
const note = document.getElementById("saved");
const drawn = {};
let serial = 0;
let pending = null; // the last change, until the desk has it
let isKept = true;
let hasFailed = false;
let saving = Promise.resolve(true);
let saveTimer;
let modelTimer;

function tell(message, failed = false) {
  note.textContent = form.dataset[message];
  note.classList.toggle("failed", failed || message === "conflict");
  hasFailed = failed;
}

function changed() {
  fields.serial.value = ++serial;
  const earlier = pending;
  pending = { story, sitting: fields.sitting.value, serial, form: [...new FormData(form)] };
  isKept = unsaved.keep(pending);
  if (earlier && isKept) unsaved.forget(earlier);
  const verdict = document.getElementById("verdict");
  if (verdict) {
    verdict.className = "notice plain";
    verdict.textContent = form.dataset.changed;
  }
  if (!hasFailed) tell("saving");
  saveIn(700);
}

async function send() {
  const change = pending;
  if (!change) return true;
  const state = await unsaved.send(change);
  if (!state) {
    tell(isKept ? "kept" : "unkept", true);
    saveIn(3000);
    return false;
  }
  for (const input of document.getElementsByName("based_on")) input.value = state.revision ?? "";
  if (pending === change) {
    pending = null;
    tell(state.parts.conflict.trim() ? "conflict" : "saved");
  }
  draw(state);
  return true;
}

function save() {
  saving = saving.then(send);
  return saving;
}

function saveIn(milliseconds) {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(save, milliseconds);
}

function draw(state) {
  const hadConflict = document.querySelector("#draft-conflict .conflict");
  for (const [name, html] of Object.entries(state.parts)) {
    if (html !== drawn[name]) document.getElementById(`draft-${name}`).innerHTML = html;
    drawn[name] = html;
  }
  // A conflict that appears above must not push away the field that is being typed in.
  if (!hadConflict && state.parts.conflict.trim() && form.contains(document.activeElement)) {
    document.activeElement.scrollIntoView({ block: "nearest" });
  }
  if (!state.running) return;
  document.getElementById("model-seconds").textContent = `${state.seconds} s`;
  followModel();
}

// The page is opened again on a newer revision, unless that would interrupt an editor.
function reopen(revision) {
  if (pending) return;
  const address = new URL(location.href);
  address.searchParams.delete("checked");
  if (revision) address.searchParams.set("mine", revision);
  history.replaceState(null, "", address);
  location.reload();
}

function followModel() {
  clearTimeout(modelTimer);
  modelTimer = setTimeout(async () => {
    const revision = fields.based_on.value;
    const address = `${location.origin}/stories/${story}/draft/state?revision=${revision}`;
    const state = await fetch(address).then((answer) => answer.json()).catch(() => null);
    if (!state || pending || revision !== fields.based_on.value) return followModel();
    if (state.outdated && !state.running) reopen();
    else draw(state);
  }, 1000);
}

function show(passage) {
  const words = passage.split(" ").map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  for (const field of [fields.text, fields.headline, fields.standfirst]) {
    const found = field.value.match(new RegExp(words.join("\\s+")));
    if (!found) continue;
    field.setSelectionRange(found.index, found.index); // which scrolls to it
    field.focus();
    field.setSelectionRange(found.index, found.index + found[0].length);
    return;
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.form !== form) return;
  if (target.name === "typed_figure") fields.figure.value = "typed";
  const row = target.closest(".citation:last-child");
  if (row) {
    const blank = row.cloneNode(true);
    for (const input of blank.children) input.value = "";
    row.after(blank);
  }
  changed();
});

// A form waits until the text is saved. A link waits for one try, since the browser keeps the text.
document.addEventListener("submit", (event) => {
  const { target, submitter } = event;
  if (!pending) return;
  event.preventDefault();
  const pressed = submitter?.cloneNode(); // a save may draw that button again
  save().then((saved) => {
    if (!saved) return;
    const button = !pressed || submitter.isConnected ? submitter : target.appendChild(pressed);
    setTimeout(() => target.requestSubmit(button));
  });
});

document.addEventListener("click", (event) => {
  if (event.target.dataset.passage) show(event.target.dataset.passage);
  const link = event.target.closest("a[href]:not([target], [download])");
  if (!link || !pending || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  save().then(() => location.assign(link.href));
});

addEventListener("beforeunload", (event) => {
  if (pending && (hasFailed || !isKept)) event.preventDefault();
});
addEventListener("pagehide", () => pending && unsaved.sendWhileLeaving(pending));
addEventListener("pageshow", (event) => event.persisted && reopen());
addEventListener("online", save);

// What an earlier page of this browser could not save.
addEventListener("unsaved-sent", ({ detail: { taken, left } }) => {
  const texts = left.filter((change) => Number(change.story) === story);
  const waiting = document.getElementById("waiting");
  waiting.hidden = !texts.length;
  waiting.lastChild.textContent = texts
    .map((change) => new URLSearchParams(change.form).get("text"))
    .join("\n\n");
  const last = taken.findLast((state) => state.story === story);
  if (last && String(last.revision ?? "") !== fields.based_on.value) reopen(last.revision);
});

if (form.dataset.running) followModel();
// The page can be typed in before this script has arrived.
const isTouched = (field) =>
  field.checked !== field.defaultChecked || (field.defaultValue ?? field.value) !== field.value;
if ([...fields].some(isTouched)) changed();
