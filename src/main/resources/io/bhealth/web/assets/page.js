"use strict";

// Paper cannot be clicked.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  folded.forEach((fold) => (fold.open = true));
});
addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)));

// Swapping the content keeps what is typed in the search box, and outlasts a poller that is away.
async function refresh() {
  try {
    const answer = await fetch(location.href, { signal: AbortSignal.timeout(20000) });
    if (!answer.ok) throw new Error(answer.statusText);
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    for (const part of ["main", "footer"]) document.querySelector(part).replaceWith(page.querySelector(part));
  } catch {
    document.getElementById("stale").hidden = false;
  }
}
if (document.getElementById("stale")) setInterval(refresh, 30000);
