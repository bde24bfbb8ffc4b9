// Starts whatever a page has that needs a script. Every page can be read without it.

import { find } from "./board.js";
import { copy } from "./copy.js";
import { LiveGame } from "./live.js";
import { Replay } from "./replay.js";

for (const element of document.querySelectorAll("[data-with-script]")) {
  element.removeAttribute("hidden");
}

for (const box of document.querySelectorAll(".copyable")) {
  const button = find(box, "button", HTMLButtonElement);
  button.onclick = () => copy(find(box, "code", HTMLElement).innerText, button);
}

const game = document.querySelector(".game");
if (game instanceof HTMLElement) {
  const player = game.dataset.events ? new LiveGame(game) : new Replay(game);
  player.start();
}
