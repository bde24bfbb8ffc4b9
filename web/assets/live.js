// Shows a player's games, as the server's events tell of them.

import { Board, SLIDE_MS } from "./board.js";
import { find, grouped, showOnly } from "./page.js";

/** @import { Position } from "./board.js" */

/**
 * @typedef {object} LiveEvent
 * @property {"playing" | "over" | "away" | "private" | "sealed" | "closed"} state
 * @property {{ id: string, mode: string, moves: number, watchers: number } | null} game
 * @property {Position[]} positions
 */

/** Moves that arrive together are shown this far apart. */
const MOVE_GAP_MS = SLIDE_MS + 10;
/** With more moves than this waiting, the oldest are skipped. */
const MAX_WAITING = 4;

export class LiveGame {
  #root;
  #board;
  /** @type {Position[]} */
  #waiting = [];
  #gameId = "";
  /** The count of moves on the board, or null while it is not known to be of this game. */
  #shown = /** @type {number | null} */ (null);
  #moveTimer = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#board = new Board(root);
  }

  showOffline() {
    this.#showState("offline");
  }

  /**
   * @param {LiveEvent} event
   * @param {boolean} isFirst The first event of a connection replaces the board, since a server that
   * has crashed may have lost moves that the page has shown.
   */
  receive({ state, game, positions }, isFirst) {
    this.#showState(state);
    this.#linkToReplay(state === "playing" ? undefined : game?.id);
    this.#board.setFigure("watchers", game && state !== "away" ? grouped(game.watchers) : "");
    if (game === null) {
      this.#forgetGame();
      return;
    }
    showOnly(this.#root, "mode", game.mode);
    if (isFirst || game.id !== this.#gameId || game.moves < (this.#shown ?? 0)) {
      this.#gameId = game.id;
      this.#shown = null;
      this.#waiting = [];
      positions = positions.slice(-1);
    }
    const latest = this.#waiting.at(-1)?.moves ?? this.#shown ?? -1;
    const fresh = positions.filter((position) => position.moves > latest);
    this.#waiting = [...this.#waiting, ...fresh].slice(-MAX_WAITING);
    if (this.#moveTimer === 0) this.#showNext();
  }

  /** @param {string} state */
  #showState(state) {
    showOnly(this.#root, "state", state);
    this.#root.parentElement?.querySelector(".live")?.toggleAttribute("hidden", state !== "playing");
  }

  /**
   * A notice covers the board only if there is no game on it.
   * @param {string | undefined} id
   */
  #linkToReplay(id) {
    const link = find(this.#root, "[data-replay]", HTMLAnchorElement);
    const language = new URLSearchParams(location.search).get("lang");
    link.href = `/game/${id}${language ? `?${new URLSearchParams({ lang: language })}` : ""}`;
    link.parentElement?.toggleAttribute("hidden", !id);
    find(this.#root, '[data-state="away"]', HTMLElement).classList.toggle("covers", !id);
  }

  #forgetGame() {
    this.#gameId = "";
    this.#waiting = [];
    this.#board.clear();
    showOnly(this.#root, "mode", "");
  }

  #showNext() {
    this.#moveTimer = 0;
    const position = this.#waiting.shift();
    if (position === undefined) return;
    if (this.#shown === position.moves - 1) {
      this.#board.slideTo(position);
    } else {
      this.#board.show(position);
    }
    this.#shown = position.moves;
    this.#moveTimer = setTimeout(() => this.#showNext(), MOVE_GAP_MS);
  }
}
