// Follows a player's games, by server-sent events.

import { Board, SLIDE_MS } from "./board.js";
import { grouped, showOnly } from "./page.js";

/** @import { Position } from "./board.js" */

/**
 * @typedef {object} LiveEvent
 * @property {"playing" | "over" | "away" | "private" | "sealed" | "closed"} state
 * @property {{ id: string, mode: string, watchers: number } | null} game
 * @property {Position[]} positions
 */

/** Moves that arrive together are shown this far apart. */
const MOVE_GAP_MS = SLIDE_MS + 10;
/** With more moves than this waiting, the oldest are skipped. */
const MAX_WAITING = 4;
/** A browser does not come back by itself after a refusal. The wait varies, to spread a crowd out. */
const RETRY_MS = 10_000;

export class LiveGame {
  #root;
  #board;
  #onState;
  /** @type {EventSource | null} */
  #source = null;
  /** @type {Position[]} */
  #waiting = [];
  #gameId = "";
  /** The count of moves on the board, or null while it is not known to be of this game. */
  #shown = /** @type {number | null} */ (null);
  #moveTimer = 0;
  #retryTimer = 0;
  #isClosed = false;

  /**
   * @param {HTMLElement} root
   * @param {(state: LiveEvent["state"]) => void} [onState]
   */
  constructor(root, onState) {
    this.#onState = onState;
    this.#root = root;
    this.#board = new Board(root);
  }

  /** A tab that nobody looks at holds no connection, and counts as no watcher. */
  start() {
    document.addEventListener("visibilitychange", () => this.#connectIfVisible());
    this.#connectIfVisible();
  }

  stop() {
    this.#isClosed = true;
    this.#source?.close();
  }

  #connectIfVisible() {
    clearTimeout(this.#retryTimer);
    this.#source?.close();
    if (document.hidden || this.#isClosed) return;
    const source = new EventSource(this.#root.dataset.events ?? "");
    source.onmessage = (message) => this.#receive(JSON.parse(message.data));
    source.onerror = () => {
      showOnly(this.#root, "state", "offline");
      if (source.readyState === EventSource.CLOSED) this.#handleRefusal(source.url);
    };
    this.#source = source;
  }

  /**
   * An EventSource does not tell the status, so this asks for it.
   * @param {string} address
   */
  async #handleRefusal(address) {
    this.#retryTimer = setTimeout(() => this.#connectIfVisible(), RETRY_MS * (1 + Math.random()));
    const response = await fetch(address, { method: "HEAD" }).catch(() => null);
    if (response?.status === 403 || response?.status === 404) {
      this.#receive({ state: "closed", game: null, positions: [] });
    }
  }

  /** @param {LiveEvent} event */
  #receive({ state, game, positions }) {
    showOnly(this.#root, "state", state);
    this.#onState?.(state);
    if (state === "closed") this.stop();
    if (game === null) {
      this.#board.setFigure("watchers", "");
      // The last board of a player who has left stays. One that is hidden goes.
      if (state !== "away") this.#forgetGame();
      return;
    }
    showOnly(this.#root, "mode", game.mode);
    this.#board.setFigure("watchers", grouped(game.watchers));
    if (game.id !== this.#gameId) {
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
