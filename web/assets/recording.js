// A game's positions, which are fetched a part at a time.

import { fetchText, findInPage, isRefusal } from "./fetch.js";

/** @import { Position } from "./board.js" */

const MAX_PARTS_KEPT = 50;
const RETRY_MS = 1000;

export class Recording {
  #address;
  #partLength;
  /** @type {Map<number, Promise<Position[]>>} */
  #parts = new Map();
  /** @type {string | undefined} */
  #refusal;

  /**
   * @param {string} address
   * @param {number} partLength
   */
  constructor(address, partLength) {
    this.#address = address;
    this.#partLength = partLength;
  }

  /** The server's own words, if it refused the last part that was asked for. */
  get refusal() {
    return this.#refusal;
  }

  /**
   * Rejects if the server fails twice to give it.
   * @param {number} move
   * @returns {Promise<Position>}
   */
  async after(move) {
    const index = move % this.#partLength;
    const first = move - index;
    let position = (await this.#part(first))[index];
    if (position === undefined) {
      this.#parts.delete(first);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      position = (await this.#part(first))[index];
    }
    if (position !== undefined) return position;
    this.#parts.delete(first);
    throw new Error(`Move ${move} could not be fetched.`);
  }

  /**
   * Starts to fetch a position that will soon be wanted.
   * @param {number} move
   */
  prepare(move) {
    this.#part(move - (move % this.#partLength));
  }

  /**
   * @param {number} first
   * @returns {Promise<Position[]>}
   */
  #part(first) {
    const part = this.#parts.get(first) ?? this.#fetch(first);
    // A map keeps its order, so the first key is the one that was used longest ago.
    this.#parts.delete(first);
    this.#parts.set(first, part);
    if (this.#parts.size > MAX_PARTS_KEPT) {
      const [oldest] = this.#parts.keys();
      this.#parts.delete(oldest);
    }
    return part;
  }

  /**
   * A failure gives no positions.
   * @param {number} first
   * @returns {Promise<Position[]>}
   */
  async #fetch(first) {
    const query = new URLSearchParams({ move: String(first), lang: document.documentElement.lang });
    const answer = await fetchText(`${this.#address}?${query}`);
    this.#refusal = answer && isRefusal(answer) ? findInPage(answer.text, ".lead")?.textContent : undefined;
    return answer?.status === 200 ? JSON.parse(answer.text) : [];
  }
}
