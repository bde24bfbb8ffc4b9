// Starts whatever a page has that needs a script. Every page can be read without it.

import { copy } from "./copy.js";
import { showGameIn } from "./front.js";
import { LiveGame } from "./live.js";
import { find, revealScripted } from "./page.js";
import { Replay } from "./replay.js";

revealScripted();

for (const box of document.querySelectorAll(".copyable")) {
  const button = find(box, "button", HTMLButtonElement);
  button.onclick = () => copy(find(box, "code", HTMLElement).innerText, button);
}

const onFrontPage = document.querySelector(".shown");
const game = document.querySelector(".game");
if (onFrontPage) {
  showGameIn(onFrontPage);
} else if (game instanceof HTMLElement) {
  const player = game.dataset.events ? new LiveGame(game) : new Replay(game);
  player.start();
}
