// The list of stories from the keyboard, and its marks without leaving one's place.
"use strict";

const rows = () => [...document.querySelectorAll(".stories > li")];
const currentRow = () => document.activeElement.closest(".stories > li");
const focusOn = (row) => row?.querySelector("h2 a").focus();

function step(by) {
  const place = currentRow() ? rows().indexOf(currentRow()) + by : 0;
  const otherPage = document.querySelector(by > 0 ? "[rel=next]" : "[rel=prev]");
  if (rows()[place]) focusOn(rows()[place]);
  else otherPage?.focus();
}

function chooseBeat() {
  const beat = document.getElementById("beat");
  beat.open = true;
  beat.querySelector("[name=query]").focus();
}

function actionFor(key) {
  const row = currentRow();
  if (key === "j" || (row && key === "ArrowDown")) return () => step(1);
  if (key === "k" || (row && key === "ArrowUp")) return () => step(-1);
  if (key === "/") return chooseBeat;
  const control = row?.querySelector(`[data-key="${CSS.escape(key)}"]`);
  return control && (() => control.click());
}

async function mark(form, button, fields) {
  const row = document.getElementById(button.closest("li")?.id);
  const place = rows().indexOf(row);
  const address = onDesk(button.getAttribute("formaction"));
  const answer = await fetch(address, { method: "POST", body: fields }).catch(() => null);
  const focused = currentRow()?.id;
  const ticked = [...document.querySelectorAll(".stories :checked")].map((box) => box.id);
  if (!answer?.ok || !(await takeIn(answer, ["notices", "result"]))) {
    // The browser sends it itself, and so shows what is wrong.
    form.action = address;
    form.append(Object.assign(document.createElement("input"), { name: "on", value: button.value }));
    return form.submit();
  }
  for (const id of ticked) document.getElementById(id)?.click();
  focusOn(document.getElementById(focused) ?? rows()[place] ?? rows()[place - 1]);
  document.querySelector("#notices .bad")?.scrollIntoView({ block: "center" });
}

// Back from a story, the keys go on from its row.
document.addEventListener("focusin", () => sessionStorage.setItem("row", currentRow()?.id));
if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") {
  focusOn(document.getElementById(sessionStorage.getItem("row")));
}

// Keys wait for a mark that is on its way, so that "d d" dismisses two stories.
let marking = Promise.resolve();

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), select, textarea");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !actionFor(event.key)) return;
  event.preventDefault();
  press(event.key);
});

async function press(key) {
  for (let awaited; awaited !== marking; ) await (awaited = marking);
  actionFor(key)?.();
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (form.id !== "mark") return;
  event.preventDefault();
  const fields = new URLSearchParams(new FormData(form, button));
  marking = marking.then(() => mark(form, button, fields));
});
