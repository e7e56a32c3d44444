// Fetches the pieces that are wanted, most urgent first, and lets go of the rest. A piece is named by its content, so
// one that a save left alone is never fetched again.

import { pause, piece } from "../server.js";

const AT_ONCE = 4;
/** A piece is kept this long after it was last used, in case the user turns back. */
const GRACE_MS = 20_000;
const RETRY_MS = 700;
const MOST_TRIES = 3;

/** @typedef {{ dispose?: () => void }} Thing */
/** @typedef {{ name: string, make: (bytes: ArrayBuffer) => object | Promise<object> }} Want */

export class Store {
  /** @type {Map<string, { thing: Thing, used: number }>} */
  #kept = new Map();
  /** @type {Set<string>} */
  #fetching = new Set();
  /** @type {Want[]} the least urgent first */
  #queue = [];
  /** @type {Map<string, number>} how often each could not be had */
  #failures = new Map();
  #now = 0;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** @returns {boolean} */
  get isBusy() {
    return this.#fetching.size > 0;
  }

  /** @returns {boolean} whether it has given up on a piece */
  get hasLost() {
    return [...this.#failures.values()].includes(MOST_TRIES);
  }

  /**
   * @template T what its `make` gives
   * @param {string} name
   * @returns {T | undefined}
   */
  get(name) {
    const entry = this.#kept.get(name);
    if (entry) entry.used = this.#now;
    return /** @type {T | undefined} */ (entry?.thing);
  }

  /**
   * Ends a frame. Whatever it used must have been through `get`.
   * @param {Want[]} missing the most urgent first
   * @returns {void}
   */
  fetch(missing) {
    for (const [name, { thing, used }] of this.#kept) {
      if (this.#now - used > GRACE_MS && this.#kept.delete(name)) thing.dispose?.();
    }
    this.#now = performance.now();
    this.#queue = missing.reverse();
    this.#start();
  }

  /** @returns {void} after a build, when what could not be had may be there */
  retryAll() {
    this.#failures.clear();
  }

  /** @returns {void} */
  #start() {
    for (let want; this.#fetching.size < AT_ONCE && (want = this.#queue.pop());) {
      const isInHand = this.#kept.has(want.name) || this.#fetching.has(want.name);
      if (!isInHand && this.#failures.get(want.name) !== MOST_TRIES) this.#load(want);
    }
  }

  /** @type {(want: Want) => Promise<void>} */
  async #load({ name, make }) {
    this.#fetching.add(name);
    const thing = await piece(name)
      .then((bytes) => bytes && make(bytes))
      .catch(console.error);
    if (thing) {
      this.#kept.set(name, { thing, used: performance.now() });
    } else {
      this.#failures.set(name, (this.#failures.get(name) ?? 0) + 1);
      await pause(RETRY_MS);
    }
    this.#fetching.delete(name);
    this.#start();
    this.onChange();
  }
}
