// A game's positions, which are fetched a part at a time.

/** @import { Position } from "./board.js" */

const MAX_PARTS_KEPT = 50;

export class Recording {
  #address;
  #partLength;
  /** @type {Map<number, Promise<Position[]>>} */
  #parts = new Map();

  /**
   * @param {string} address
   * @param {number} partLength
   */
  constructor(address, partLength) {
    this.#address = address;
    this.#partLength = partLength;
  }

  /**
   * Rejects if the server cannot give it just now.
   * @param {number} move
   * @returns {Promise<Position>}
   */
  async after(move) {
    const index = move % this.#partLength;
    const first = move - index;
    try {
      const position = (await this.#part(first))[index];
      if (position === undefined) throw new Error(`Move ${move} is not saved yet.`);
      return position;
    } catch (error) {
      this.#parts.delete(first);
      throw error;
    }
  }

  /**
   * Starts to fetch a position that will soon be wanted. A failure shows only then.
   * @param {number} move
   */
  prepare(move) {
    this.#part(move - (move % this.#partLength)).catch(() => {});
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
   * @param {number} first
   * @returns {Promise<Position[]>}
   */
  async #fetch(first) {
    const response = await fetch(`${this.#address}?move=${first}`);
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    return response.json();
  }
}
