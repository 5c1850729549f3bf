// What every page shares: taking in a newer result without touching what is being typed.
"use strict";

// Replaces these parts of the page with those of a newer copy. False if that copy lacks one.
async function takeIn(answer, ids) {
  const newer = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (!ids.every((id) => newer.getElementById(id))) return false;
  for (const id of ids) document.getElementById(id).replaceWith(newer.getElementById(id));
  return true;
}

// Built on the origin, because fetch refuses a page address that holds a password.
function onDesk(path) {
  return location.origin + path;
}

(async function followSlowResult() {
  while (document.querySelector("[data-updating]")) {
    await new Promise((resolve) => setTimeout(resolve, 2000));
    const answer = await fetch(onDesk(location.pathname + location.search)).catch(() => null);
    if (answer && !(await takeIn(answer, ["as-of", "result"]))) return location.reload();
  }
})();

// On a phone, unused filters would push the results off the screen.
if (matchMedia("(max-width: 48rem)").matches) {
  document.querySelector("details[data-unused]")?.removeAttribute("open");
}

const toCopy = document.querySelector("[data-select]");
toCopy?.focus();
toCopy?.select();
