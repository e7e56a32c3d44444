// The hand edits: as a list, and as a mark over each prop that one holds.

import { layerOf } from "../ids.js";
import { element, fill, find, grouped, prose } from "./dom.js";

/** @import { Editor } from "../edit/editor.js" */
/** @import { ListedEdit } from "../types.js" */
/** @import { Viewport } from "../viewport.js" */

/** More rows or marks would only slow the page. Stale edits are listed first. */
const MOST_SHOWN = 1000;

export class EditList {
  /**
   * @param {Viewport} viewport
   * @param {Editor} editor
   * @param {(id: string) => void} visit
   */
  constructor(viewport, editor, visit) {
    this.viewport = viewport;
    this.editor = editor;
    this.visit = visit;
    find("#clear-stale").addEventListener("click", () => {
      editor.make({ ask: "clear-all", ids: this.#stale.slice(0, MOST_SHOWN).map(({ id }) => id) });
    });
  }

  /** @returns {ListedEdit[]} */
  get #stale() {
    return this.viewport.world.overview.edits.filter(({ stale }) => stale);
  }

  /** @returns {void} after each good build */
  refresh() {
    const [{ edits }, stale] = [this.viewport.world.overview, this.#stale];
    const rows = [...stale, ...edits.filter((edit) => !edit.stale)].slice(0, MOST_SHOWN);
    fill(
      find("#edits ol"),
      rows.map((edit) => this.#row(edit)),
    );
    find("#edits").hidden = edits.length === 0;
    find("#edit-count").textContent = (rows.length < edits.length ? `${rows.length} of ` : "") + grouped(edits.length);
    Object.assign(find("#clear-stale"), { hidden: stale.length === 0, textContent: `Clear ${stale.length} stale` });
  }

  /** @type {(edit: ListedEdit) => HTMLElement} */
  #row({ id, line, isDeletion, stale }) {
    const state = stale ? "stale" : isDeletion ? "deleted" : "pinned";
    const words = [element("strong", {}, state), ` ${layerOf(id) ?? id} · line ${line}`];
    const [className, onclick] = [stale ? "warning" : "", () => this.visit(id)];
    const clear = () => this.editor.make({ ask: "clear", id });
    return element(
      "li",
      {},
      element("button", { className, onclick, title: id }, ...words, stale && element("small", {}, ...prose(stale))),
      element("button", { ariaLabel: `Clear the edit of ${id}`, title: "Clear this edit", onclick: clear }, "×"),
    );
  }

  /** @returns {void} after each frame */
  showMarks() {
    const { choices, world } = this.viewport;
    const marks = world.overview.edits.flatMap(({ id, at }) => {
      const isShown = at && at[1] <= choices.ceiling && !choices.hidden.has(layerOf(id) ?? "");
      const pixel = isShown && !(choices.carried && id === choices.selected) && this.viewport.pixelOf(at);
      return pixel ? [pixel] : [];
    });
    fill(
      find("#held"),
      marks.slice(0, MOST_SHOWN).map(([x, y]) => {
        const mark = element("div", {});
        mark.style.translate = `${x}px ${y}px`;
        return mark;
      }),
    );
  }
}
