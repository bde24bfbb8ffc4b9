// Keeps the live part of a page up to date: the front page's game, a watched one, or a list of them.
//
// While a game is being played, a stream of events brings its moves. At any other time, and whenever
// the stream breaks, the page is fetched again, and that says which stream to follow now.

import { fetchText, findInPage, isRefusal } from "./fetch.js";
import { LiveGame } from "./live.js";
import { revealScripted } from "./page.js";

/** The wait is up to twice as long, so that a crowd does not ask all at once. */
const REFRESH_AFTER_MS = 2500;
/** The server sends a heartbeat every five seconds. */
const MAX_SILENCE_MS = 12_000;

/** @param {Element} section */
const streamOf = (section) => section.querySelector("[data-events]")?.getAttribute("data-events");

export class LiveSection {
  #section;
  /** @type {LiveGame | null} */
  #game = null;
  /** @type {EventSource | null} */
  #source = null;
  #isPlaying = false;
  #isFetching = false;
  #refreshTimer = 0;
  #silenceTimer = 0;

  /** @param {Element} section */
  constructor(section) {
    this.#section = section;
  }

  /** A tab that nobody looks at holds no connection, and counts as no watcher. */
  start() {
    document.addEventListener("visibilitychange", () => (document.hidden ? this.#disconnect() : this.#refresh()));
    this.#take(this.#section);
    this.#connect();
    this.#refreshLater();
  }

  /** @param {Element} section */
  #take(section) {
    const root = section.querySelector("[data-events]");
    this.#section = section;
    this.#game = root instanceof HTMLElement ? new LiveGame(root) : null;
  }

  #connect() {
    const address = streamOf(this.#section);
    if (!address || this.#source || document.hidden) return;
    let isFirst = true;
    this.#source = new EventSource(address);
    this.#source.onerror = () => this.#lose();
    this.#source.addEventListener("heartbeat", () => this.#expectMore());
    this.#source.onmessage = (message) => {
      const event = JSON.parse(message.data);
      this.#expectMore();
      this.#game?.receive(event, isFirst);
      isFirst = false;
      this.#isPlaying = event.state === "playing";
      if (event.state === "closed") this.#disconnect();
    };
    this.#expectMore();
  }

  #expectMore() {
    clearTimeout(this.#silenceTimer);
    this.#silenceTimer = setTimeout(() => this.#lose(), MAX_SILENCE_MS);
  }

  #lose() {
    this.#disconnect();
    this.#game?.showOffline();
  }

  #disconnect() {
    clearTimeout(this.#silenceTimer);
    this.#source?.close();
    this.#source = null;
    this.#isPlaying = false;
  }

  #refreshLater() {
    clearTimeout(this.#refreshTimer);
    this.#refreshTimer = setTimeout(() => this.#refresh(), REFRESH_AFTER_MS * (1 + Math.random()));
  }

  async #refresh() {
    if (!this.#isPlaying && !this.#isFetching && !document.hidden) {
      this.#isFetching = true;
      const answer = await fetchText(location.href);
      this.#isFetching = false;
      const next = answer?.status === 200 ? findInPage(answer.text, "[data-live]") : null;
      if (next) this.#follow(next);
      else if (isRefusal(answer)) this.#game?.receive({ state: "closed", game: null, positions: [] }, true);
    }
    this.#refreshLater();
  }

  /** @param {Element} next The section as the server has it now. */
  #follow(next) {
    if (this.#isNews(next)) {
      this.#disconnect();
      this.#section.replaceWith(next);
      revealScripted();
      this.#take(next);
    }
    this.#connect();
  }

  /** @param {Element} next */
  #isNews(next) {
    if (this.#isPlaying) return false;
    if (streamOf(next) !== streamOf(this.#section)) {
      // The last board of a player who has left is more to see than an empty one.
      return !this.#source || !next.querySelector('[data-state="away"]:not([hidden])');
    }
    const isInUse = this.#section.contains(document.activeElement);
    return !this.#game && !isInUse && next.innerHTML !== this.#section.innerHTML;
  }
}
