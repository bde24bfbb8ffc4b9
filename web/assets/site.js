// Starts whatever a page has that needs a script. Every page can be read without it.

import { copy } from "./copy.js";
import { find, revealScripted } from "./page.js";
import { Replay } from "./replay.js";
import { LiveSection } from "./stream.js";

revealScripted();

// A live section may be replaced, and its buttons with it.
document.addEventListener("click", ({ target }) => {
  const box = target instanceof HTMLButtonElement ? target.closest(".copyable") : null;
  if (box) copy(find(box, "code", HTMLElement).innerText, find(box, "button", HTMLButtonElement));
});

const live = document.querySelector("[data-live]");
const recorded = document.querySelector("[data-moves]");
if (live) new LiveSection(live).start();
if (recorded instanceof HTMLElement) new Replay(recorded).start();
