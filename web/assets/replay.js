// Plays a recorded game: by its buttons, by keys, and by taps and swipes on the board.

import { Board } from "./board.js";
import { copy } from "./copy.js";
import { find, grouped, showOnly } from "./page.js";
import { Recording } from "./recording.js";

/** @import { Position } from "./board.js" */

/** At normal speed, a move is shown for as long as it took, within these bounds. */
const SHORTEST_MOVE_MS = 120;
const LONGEST_MOVE_MS = 1000;
const MAX_ANIMATED_SPEED = 2;
/** At high speeds, a frame covers several moves. */
const SHORTEST_FRAME_MS = 30;
const MOVES_FETCHED_AHEAD = 150;
const SHORTEST_SWIPE_PX = 30;
/** Browsers refuse to change their address many times a second. */
const ADDRESS_DELAY_MS = 400;

/**
 * `2:59`, or `1:02:59`.
 * @param {number} ms
 * @returns {string}
 */
function clock(ms) {
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const twoDigits = (/** @type {number} */ count) => String(count % 60).padStart(2, "0");
  if (minutes < 60) return `${minutes}:${twoDigits(seconds)}`;
  return `${Math.floor(minutes / 60)}:${twoDigits(minutes)}:${twoDigits(seconds)}`;
}

export class Replay {
  #root;
  #board;
  #recording;
  #scrubber;
  #speed;
  #length;
  /** The move on the board. */
  #shown;
  /** The move that the viewer has asked for. The board catches up when its position has come. */
  #wanted;
  #isCatchingUp = false;
  /** It rises with each start and pause, which ends the run that was playing. */
  #run = 0;
  #isPlaying = false;
  #addressTimer = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#board = new Board(root);
    this.#recording = new Recording(root.dataset.moves ?? "", Number(root.dataset.part));
    this.#scrubber = find(root, "input", HTMLInputElement);
    this.#speed = find(root, "select", HTMLSelectElement);
    this.#length = Number(this.#scrubber.max);
    this.#shown = Number(this.#scrubber.defaultValue);
    this.#wanted = this.#shown;
  }

  start() {
    const button = (/** @type {string} */ action) => find(document, `[data-action="${action}"]`, HTMLButtonElement);
    button("play").onclick = () => this.#playOrPause();
    button("back").onclick = () => this.#step(-1);
    button("forward").onclick = () => this.#step(1);
    button("link").onclick = () => copy(this.#address(), button("link"));
    this.#scrubber.oninput = () => this.#seek(this.#scrubber.valueAsNumber);
    document.addEventListener("keydown", (event) => this.#press(event));
    this.#listenToBoard();
    this.#dropFocusAfterPointer();
  }

  /** A control that was clicked would otherwise keep the keys, which then do not do as the page says. */
  #dropFocusAfterPointer() {
    let isByPointer = false;
    document.addEventListener("pointerdown", () => (isByPointer = true));
    document.addEventListener("keydown", () => (isByPointer = false));
    this.#speed.addEventListener("change", () => isByPointer && this.#speed.blur());
    for (const button of document.querySelectorAll("button")) {
      button.addEventListener("click", () => isByPointer && button.blur());
    }
  }

  /** A tap plays or pauses, and a swipe steps. */
  #listenToBoard() {
    let downAt = 0;
    this.#board.element.onpointerdown = (event) => {
      downAt = event.clientX;
    };
    this.#board.element.onpointerup = (event) => {
      const distance = event.clientX - downAt;
      if (event.button !== 0) return;
      if (Math.abs(distance) < SHORTEST_SWIPE_PX) {
        this.#playOrPause();
      } else {
        this.#step(Math.sign(distance));
      }
    };
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, target } = event;
    const isForControl = target === this.#speed || (key === " " && target instanceof HTMLButtonElement);
    if (event.ctrlKey || event.metaKey || event.altKey || isForControl) return;
    if (key === " ") this.#playOrPause();
    else if (key === "ArrowLeft") this.#step(-1);
    else if (key === "ArrowRight") this.#step(1);
    else if (key === "+" || key === "=") this.#changeSpeed(1);
    else if (key === "-") this.#changeSpeed(-1);
    else if (key === "Home") this.#seek(0);
    else if (key === "End") this.#seek(this.#length);
    else if (/^\d$/.test(key)) this.#seek(Math.floor((this.#length * Number(key)) / 10));
    else return;
    event.preventDefault();
  }

  /** @param {number} steps */
  #changeSpeed(steps) {
    const index = this.#speed.selectedIndex + steps;
    if (index >= 0 && index < this.#speed.length) this.#speed.selectedIndex = index;
  }

  /** @param {number} moves */
  #step(moves) {
    this.#pause();
    this.#seek(this.#wanted + moves);
  }

  #playOrPause() {
    if (this.#isPlaying) {
      this.#pause();
      this.#seek(this.#wanted);
    } else {
      this.#play().catch(() => this.#fail());
    }
  }

  #pause() {
    this.#run++;
    this.#isPlaying = false;
    showOnly(this.#root, "playing", "false");
  }

  async #play() {
    const run = ++this.#run;
    this.#isPlaying = true;
    showOnly(this.#root, "playing", "true");
    if (this.#wanted === this.#length) this.#seek(0);
    while (this.#wanted < this.#length) {
      const from = this.#wanted;
      const { move, ms } = await this.#nextFrame(from);
      await new Promise((resolve) => setTimeout(resolve, ms));
      if (run !== this.#run) return;
      // The viewer may have moved the scrubber meanwhile.
      if (this.#wanted === from) this.#seek(move);
    }
    this.#pause();
    this.#seek(this.#length);
  }

  /**
   * The move to show next, and how long to wait for it.
   * @param {number} from
   * @returns {Promise<{ move: number, ms: number }>}
   */
  async #nextFrame(from) {
    this.#recording.prepare(Math.min(from + MOVES_FETCHED_AHEAD, this.#length));
    let position = await this.#recording.after(from);
    let ms = 0;
    while (ms < SHORTEST_FRAME_MS && position.moves < this.#length) {
      const next = await this.#recording.after(position.moves + 1);
      const took = Math.min(Math.max(next.ms - position.ms, SHORTEST_MOVE_MS), LONGEST_MOVE_MS);
      ms += took / Number(this.#speed.value);
      position = next;
    }
    return { move: position.moves, ms };
  }

  /** @param {number} move */
  #seek(move) {
    this.#wanted = Math.min(Math.max(move, 0), this.#length);
    this.#scrubber.valueAsNumber = this.#wanted;
    this.#putMoveInLanguageLinks();
    if (!this.#isCatchingUp) this.#catchUp();
  }

  #putMoveInLanguageLinks() {
    for (const link of document.querySelectorAll("footer a[lang]")) {
      const query = new URLSearchParams({ move: String(this.#wanted), lang: link.getAttribute("lang") ?? "" });
      link.setAttribute("href", `?${query}`);
    }
  }

  /** One position is fetched at a time, however fast the scrubber moves. */
  async #catchUp() {
    this.#isCatchingUp = true;
    try {
      do {
        this.#show(await this.#recording.after(this.#wanted));
      } while (this.#shown !== this.#wanted);
    } catch {
      this.#fail();
    }
    this.#isCatchingUp = false;
  }

  /** @param {Position} position */
  #show(position) {
    const isSlowEnough = !this.#isPlaying || Number(this.#speed.value) <= MAX_ANIMATED_SPEED;
    if (position.moves === this.#shown + 1 && isSlowEnough) {
      this.#board.slideTo(position);
    } else if (position.moves !== this.#shown) {
      this.#board.show(position);
    }
    this.#shown = position.moves;
    this.#board.setFigure("time", clock(position.ms));
    showOnly(this.#root, "state", "");
    if (this.#isPlaying) return;
    this.#speak(position);
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => this.#putMoveInAddress(), ADDRESS_DELAY_MS);
  }

  /**
   * Tells a screen reader where the replay has stopped.
   * @param {Position} position
   */
  #speak({ moves, score, dir }) {
    const spoken = find(this.#root, "[data-spoken]", HTMLElement);
    const sentence = (spoken.dataset.spoken ?? "").replace("{moves}", grouped(moves)).replace("{score}", grouped(score));
    spoken.textContent = dir ? `${spoken.dataset[dir]}. ${sentence}` : sentence;
  }

  #putMoveInAddress() {
    const address = new URL(location.href);
    address.searchParams.set("move", String(this.#shown));
    history.replaceState(null, "", address);
  }

  #fail() {
    this.#pause();
    this.#wanted = this.#shown;
    this.#scrubber.valueAsNumber = this.#shown;
    find(this.#root, '[data-state="refused"]', HTMLElement).textContent = this.#recording.refusal ?? "";
    showOnly(this.#root, "state", this.#recording.refusal ? "refused" : "offline");
  }

  /** It has no language, so that whoever opens it reads their own. */
  #address() {
    return `${location.origin}${location.pathname}?move=${this.#wanted}`;
  }
}
