// Draws positions on a page's board. The server says where each tile goes, so there are no rules here.

import { find, grouped } from "./page.js";

/**
 * @typedef {object} Position
 * @property {number} moves
 * @property {number} score
 * @property {number} ms The play time.
 * @property {number[]} tiles In reading order, with 0 for an empty cell.
 * @property {string | null} dir The move that led here.
 * @property {[number, number][]} slides The cell that each tile left, and the one that it reached.
 */

export const SLIDE_MS = 90;
const POP_MS = 130;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** A board, with the score and the count of moves above it. */
export class Board {
  #game;
  #table;
  /** @type {Animation[]} */
  #slides = [];
  /**
   * The position that is drawn when the tiles have slid.
   * @type {Position | null}
   */
  #arriving = null;

  /** @param {HTMLElement} game */
  constructor(game) {
    this.#game = game;
    this.#table = find(game, ".board", HTMLTableElement);
  }

  get element() {
    return this.#table;
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  setFigure(name, text) {
    find(this.#game, `[data-figure="${name}"]`, HTMLElement).textContent = text;
  }

  /** @param {Position} position */
  show(position) {
    this.#endSlide();
    this.#setFigures(position);
    this.#draw(position.tiles);
  }

  /**
   * Shows the position that follows the one on the board.
   * @param {Position} position
   */
  slideTo(position) {
    if (reducedMotion.matches || position.slides.length === 0) {
      this.show(position);
      return;
    }
    this.#endSlide();
    this.#setFigures(position);
    this.#arriving = position;
    const cells = this.#cells();
    for (const [from, to] of position.slides) {
      const start = cells[from].getBoundingClientRect();
      const end = cells[to].getBoundingClientRect();
      const translate = `${end.x - start.x}px ${end.y - start.y}px`;
      const tile = find(cells[from], "span", HTMLElement);
      this.#slides.push(tile.animate({ translate }, { duration: SLIDE_MS, easing: "ease-out", fill: "forwards" }));
    }
    this.#slides[0].onfinish = () => {
      if (this.#arriving !== position) return;
      this.#endSlide();
      this.#pop(position);
    };
  }

  clear() {
    this.show({ moves: 0, score: 0, ms: 0, tiles: this.#cells().map(() => 0), dir: null, slides: [] });
  }

  #endSlide() {
    for (const slide of this.#slides.splice(0)) slide.cancel();
    if (this.#arriving) this.#draw(this.#arriving.tiles);
    this.#arriving = null;
  }

  /**
   * A tile that two others reached is a merge, and one that none reached is new.
   * @param {Position} position
   */
  #pop({ slides }) {
    for (const [index, cell] of this.#cells().entries()) {
      const arrivals = slides.filter(([, to]) => to === index).length;
      const scale = arrivals === 0 ? [0.3, 1] : [1, 1.14, 1];
      if (arrivals !== 1) cell.querySelector("[data-tile]")?.animate({ scale }, POP_MS);
    }
  }

  /** @param {Position} position */
  #setFigures({ score, moves }) {
    this.setFigure("score", grouped(score));
    this.setFigure("moves", grouped(moves));
  }

  /** @param {number[]} tiles */
  #draw(tiles) {
    if (tiles.length !== this.#cells().length) this.#resize(Math.sqrt(tiles.length));
    for (const [index, cell] of this.#cells().entries()) {
      const value = tiles[index];
      const tile = document.createElement("span");
      if (value === 0) {
        tile.className = "unseen";
        tile.textContent = this.#table.dataset.empty ?? "";
      } else {
        tile.dataset.tile = String(value);
        tile.textContent = String(value);
      }
      cell.replaceChildren(tile);
    }
  }

  /** @param {number} size */
  #resize(size) {
    this.#table.dataset.size = String(size);
    this.#table.replaceChildren();
    for (let count = 0; count < size; count++) {
      const row = this.#table.insertRow();
      while (row.cells.length < size) row.insertCell();
    }
  }

  #cells() {
    return [...this.#table.querySelectorAll("td")];
  }
}
