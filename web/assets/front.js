// Keeps a game on show on the front page, by taking another when its player stops.

import { revealScripted } from "./page.js";
import { LiveGame } from "./live.js";

/** The wait varies, so that a crowd does not ask all at once. */
const REPLACE_AFTER_MS = 3000;

/** @param {Element} section */
export function showGameIn(section) {
  const root = section.querySelector(".game");
  if (!(root instanceof HTMLElement)) return;
  let timer = 0;
  const game = new LiveGame(root, (state) => {
    section.querySelector(".live")?.toggleAttribute("hidden", state !== "playing");
    clearTimeout(timer);
    if (state !== "playing") timer = setTimeout(replace, REPLACE_AFTER_MS * (1 + Math.random()));
  });
  game.start();

  async function replace() {
    const next = await fetchSection().catch(() => null);
    if (next === null) return;
    game.stop();
    section.replaceWith(next);
    revealScripted();
    showGameIn(next);
  }
}

/** @returns {Promise<Element | null>} */
async function fetchSection() {
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return page.querySelector(".shown");
}
