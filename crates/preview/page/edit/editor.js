// Sends edits to strew one at a time, says why any is refused, and keeps Undo and Redo up to date.

import { diagnostic, element, fill, find } from "../panels/dom.js";
import { ask, pause } from "../server.js";

/** @import { Diagnostic, Edited, Undoable } from "../types.js" */

/** An edit that changed nothing is followed by no build, so none is awaited for longer. */
const LONGEST_WAIT_MS = 3000;

export class Editor {
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;
  /** @type {(() => void)[]} */
  #sleepers = [];
  #notice = find("#notice");

  constructor() {
    find("#undo").addEventListener("click", () => this.make({ ask: "undo" }));
    find("#redo").addEventListener("click", () => this.make({ ask: "redo" }));
  }

  /** @returns {Promise<void>} after each build, good or not */
  async refresh() {
    this.#sleepers.splice(0).forEach((wake) => wake());
    // Another page may have made the edit.
    if (this.#waiting === 0) this.#showHistory((await ask({ ask: "history" })).history);
  }

  /** @returns {Promise<void>} */
  nextBuild() {
    return Promise.race([new Promise((wake) => this.#sleepers.push(() => wake(undefined))), pause(LONGEST_WAIT_MS)]);
  }

  /**
   * Keeps the page marked as busy until `work` ends.
   * @template T
   * @param {Promise<T>} work
   * @returns {Promise<T>}
   */
  during(work) {
    /** @type {(change: number) => void} */
    const count = (change) => void (find("#toolbar").ariaBusy = String((this.#waiting += change) > 0));
    count(1);
    return work.finally(() => count(-1));
  }

  /**
   * @param {{ ask: string } & Record<string, unknown>} edit
   * @param {boolean} isUnderWay whether an earlier step of the same drag was written
   * @returns {Promise<Edited | undefined>} nothing if it was refused
   */
  make(edit, isUnderWay = false) {
    const made = this.#queue.then(async () => {
      /** @type {{ answer?: Edited, mistakes?: Diagnostic[], history?: Undoable }} */
      const { answer, mistakes, history } = await ask(edit);
      this.#showHistory(history);
      if (isUnderWay) this.tell(mistakes?.map((it) => diagnostic({ ...it, help: null })) ?? [], "It stopped short");
      else this.tell(mistakes?.map(diagnostic) ?? []);
      return answer;
    });
    this.#queue = made;
    return this.during(made);
  }

  /** @type {(words: HTMLElement[], heading?: string) => void} with no words, it takes the notice down */
  tell(words, heading = "That was not done") {
    const close = element("button", { className: "close", ariaLabel: "Dismiss", onclick: () => this.tell([]) }, "×");
    fill(this.#notice, [close, element("h2", {}, heading), ...words]);
    this.#notice.hidden = words.length === 0;
  }

  /** @type {(history?: Undoable) => void} */
  #showHistory(history) {
    if (!history) return;
    for (const [id, verb, label, keys] of [
      ["#undo", "Undo", history.undo, "Ctrl+Z"],
      ["#redo", "Redo", history.redo, "Ctrl+Shift+Z"],
    ]) {
      Object.assign(find(`${id}`), { disabled: !label, title: label ? `${verb} ${label} (${keys})` : "" });
    }
  }
}
