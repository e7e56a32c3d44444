// One drag of a prop or a slider. It is built as it goes, and undone as one step.

/** @import { Editor } from "./editor.js" */
/** @typedef {{ ask: string } & Record<string, unknown>} Edit */

export class Gesture {
  #name = String(Math.random());
  /** @type {Edit | null} */
  #latest = null;
  /** @type {Promise<void> | null} */
  #sending = null;
  #hasWritten = false;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  /**
   * Edits that come faster than strew can build are skipped, but never the last.
   * @param {Edit} edit
   * @returns {Promise<void>} when the view has caught up
   */
  send(edit) {
    this.#latest = edit;
    return (this.#sending ??= this.editor.during(this.#catchUp()));
  }

  /** @returns {Promise<void>} */
  async #catchUp() {
    for (let edit; (edit = this.#latest);) {
      this.#latest = null;
      if (!(await this.editor.make({ ...edit, gesture: this.#name }, this.#hasWritten))) continue;
      this.#hasWritten = true;
      // Another save would cancel the build of this one, and the view would never move.
      await this.editor.nextBuild();
    }
    this.#sending = null;
  }

  /** @returns {Promise<void>} */
  async takeBack() {
    this.#latest = null;
    await this.#sending;
    if (this.#hasWritten) await this.editor.make({ ask: "undo" });
  }
}
