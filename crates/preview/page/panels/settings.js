// The controls for what is drawn: layers, stage, colour, field and the cut.

import { layerOf } from "../ids.js";
import { css, fateColour, paletteFor } from "../world/colours.js";
import { choices, element, fill, find, grouped } from "./dom.js";

/** @import { Layer, Vec3 } from "../types.js" */
/** @import { Viewport } from "../viewport.js" */
/** @import { Colouring } from "../world/colours.js" */
/** @import { Shown } from "../world/world.js" */

/** A cut that is raised for a prop ends this far above it. */
const HEADROOM = 1;

/** @type {[string | null, string, string][]} */
const STAGES = [
  ["gate", "Candidates", "Every spot that was tried, and whether it passed."],
  ["features", "Drawn", "An asset and a size for each spot that passed, as modelled."],
  ["orient", "Oriented", "Turned the right way up, with the pivot still on the spot."],
  ["seat", "Seated", "In contact with the ground, before spacing."],
  ["topup", "Kept", "After spacing and the count. Dots are the props that were dropped."],
  [null, "Finished", "Bedded in and audited, as exported."],
];

/** @type {(stage: string) => string} for a step of a prop's story */
export const stageName = (stage) =>
  stage === "edits" ? "By hand" : (STAGES.find(([own]) => own === stage)?.[1] ?? "Finished");

/** @type {[Colouring, string][]} */
const COLOURINGS = [
  ["material", "Material"],
  ["family", "Family"],
  ["species", "Species"],
  ["group", "Group"],
  ["gap", "Gap"],
];

/** @type {(colour: Vec3, words: string, count?: number) => HTMLElement} */
function legendRow(colour, words, count) {
  const swatch = element("span", { className: "swatch" });
  swatch.style.background = css(colour);
  return element("li", {}, swatch, words, count !== undefined && element("small", {}, grouped(count)));
}

export class Settings {
  #showStage;
  #showColouring;
  #cut = /** @type {HTMLInputElement} */ (find("#cut"));

  /** @param {Viewport} viewport */
  constructor(viewport) {
    this.viewport = viewport;
    this.choices = viewport.choices;
    this.#showStage = choices(
      find("#stages"),
      STAGES.map(([stage, label]) => [stage, label]),
      (stage) => this.#setStage(stage),
    );
    this.#showColouring = choices(find("#colourings"), COLOURINGS, (colouring) => this.#setColouring(colouring));
    this.#cut.addEventListener("input", () => this.#setCut());
    this.#restore(new URLSearchParams(location.search));
  }

  /** @type {(saved: URLSearchParams) => void} */
  #restore(saved) {
    saved.getAll("hide").forEach((id) => this.choices.hidden.add(id));
    this.choices.field = saved.get("field");
    this.#cut.valueAsNumber = Number(saved.get("cut")) || 0;
    this.#setStage(STAGES.find(([stage]) => stage === saved.get("stage"))?.[0] ?? null);
    this.#setColouring(COLOURINGS.find(([colouring]) => colouring === saved.get("colour"))?.[0] ?? "material");
  }

  /** @returns {string} what is not as usual, as the query of the page's address */
  toString() {
    const [{ hidden, stage, field, palette }, cut] = [this.choices, this.#cut.valueAsNumber];
    const saved = new URLSearchParams([...hidden].map((id) => ["hide", id]));
    if (stage) saved.set("stage", stage);
    if (palette.colouring !== "material") saved.set("colour", palette.colouring);
    if (field) saved.set("field", field);
    if (cut > 0) saved.set("cut", cut.toFixed(4));
    return saved.size > 0 ? `?${saved}` : "";
  }

  /** @returns {void} after each good build */
  refresh() {
    fill(
      find("#layers"),
      this.viewport.world.overview.layers.map((layer) => this.#layerRow(layer)),
    );
    this.#setColouring(this.choices.palette.colouring);
    this.#setField(this.choices.field);
    this.#setCut();
  }

  /** @type {(layer: Layer) => HTMLElement} */
  #layerRow({ id, name, tiles }) {
    const hidden = this.choices.hidden;
    const box = element("input", { type: "checkbox", checked: !hidden.has(id) });
    box.addEventListener("change", () => {
      if (box.checked) hidden.delete(id);
      else hidden.add(id);
      this.viewport.replan();
    });
    const count = element("small", {}, grouped(tiles.reduce((sum, tile) => sum + tile.count, 0)));
    return element("li", {}, element("label", {}, box, element("span", {}, name), count));
  }

  /**
   * Undoes whatever choices would hide a prop or a place.
   * @type {(at: Vec3, id: string) => void}
   */
  reveal(at, id) {
    const [low, high] = this.viewport.world.heights;
    if (at[1] > this.choices.ceiling) this.#cut.valueAsNumber = Math.max(high - at[1] - HEADROOM, 0) / (high - low);
    this.showLayer(layerOf(id) ?? "");
  }

  /** @type {(id: string) => void} */
  showLayer(id) {
    this.choices.hidden.delete(id);
    this.refresh();
  }

  /** @type {(steps: number) => void} */
  stepStage(steps) {
    const next = STAGES[STAGES.findIndex(([stage]) => stage === this.choices.stage) + steps];
    if (next) this.#setStage(next[0]);
  }

  /** @type {(stage: string | null) => void} */
  #setStage(stage) {
    this.choices.stage = stage;
    this.#showStage(stage);
    find("#stage-note").textContent = STAGES.find(([other]) => other === stage)?.[2] ?? "";
    this.viewport.replan();
  }

  /** @type {(colouring: Colouring) => void} */
  #setColouring(colouring) {
    this.choices.palette = paletteFor(colouring, this.viewport.world.overview.layers);
    this.#showColouring(colouring);
    fill(
      find("#legend"),
      [...this.choices.palette.legend].map(([words, colour]) => legendRow(colour, words)),
    );
    this.viewport.replan();
  }

  /** @type {(name: string | null) => void} */
  #setField(name) {
    const { fields } = this.viewport.world.overview;
    const field = fields.find((it) => it.name === name);
    this.choices.field = field?.name ?? null;
    find("#fields").hidden = fields.length === 0;
    /** @type {[string | null, string][]} */
    const options = [[null, "None"]];
    fields.forEach((it) => options.push([it.name, it.name]));
    choices(find("#field-names"), options, (chosen) => this.#setField(chosen))(this.choices.field);
    const [[low, high], colours] = [field?.range ?? [0, 1], field?.colours ?? []];
    fill(
      find("#field-legend"),
      colours.map((colour, index) =>
        legendRow(colour, (low + ((high - low) * index) / (colours.length - 1)).toFixed(2)),
      ),
    );
    this.viewport.replan();
  }

  /** @returns {void} */
  #setCut() {
    const [[low, high], share] = [this.viewport.world.heights, this.#cut.valueAsNumber];
    this.choices.ceiling = share > 0 ? high + (low - high) * share : Infinity;
    this.viewport.redraw();
  }

  /**
   * Says whether tiles are left out, and counts the marks on those that are held.
   * @param {Shown} shown
   * @returns {void}
   */
  showHeld({ chunks }) {
    find("#lost").hidden = !this.viewport.world.store.hasLost;
    find("#partial").hidden = !this.viewport.world.isPartial;
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const { chunk } of chunks) {
      chunk.data.fates.forEach((fate, index) => counts.set(fate, (counts.get(fate) ?? 0) + chunk.fateCounts[index]));
    }
    const commonest = [...counts].sort((a, b) => b[1] - a[1]);
    fill(
      find("#fates"),
      commonest.map(([fate, count]) => legendRow(fateColour(fate), fate, count)),
    );
  }
}
