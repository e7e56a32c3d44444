// A slider and a field for each number of a layer.

import { diagnostic, element, fill } from "../panels/dom.js";
import { ask } from "../server.js";
import { Gesture } from "./gesture.js";

/** @import { Diagnostic } from "../types.js" */
/** @import { Editor } from "./editor.js" */

/** The keys that take only whole numbers. */
const WHOLE = /(^|\.)(count|count_each|seed|per_side|pile_size|piles\.size|rows\.run|rows\.depth)(\.\d+)?$/;
/** @type {[RegExp, number][]} the greatest value of shares, headings and slopes */
const LIMITS = [
  [/(chance|coverage|share|stagger|tint\.jitter|noise(\.\d+)?\.fade)$/, 1],
  [/angle$/, 360],
  [/slope(\.\d+)?$|facing\.jitter$/, 90],
];
/** A slider reaches this many times the number that it began with. */
const REACH = 3;

export class Numbers {
  panel = element("div", { id: "numbers" });
  #layer = "";
  /** Sliders and fields that are in use, which a build must not set back. */
  #busy = 0;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  /** @type {(layer: string) => Promise<void>} as the pipeline has them now */
  async show(layer) {
    this.#layer = layer;
    /** @type {{ answer?: [string, number][], mistakes?: Diagnostic[] }} */
    const { answer, mistakes = [] } = await this.editor.during(ask({ ask: "numbers", layer }));
    if (layer !== this.#layer || this.#busy > 0) return;
    const name = JSON.stringify([layer, answer?.map(([key]) => key)]);
    if (name !== this.panel.dataset.name) {
      fill(this.panel, answer?.map(([key, value]) => this.#row(layer, key, value)) ?? mistakes.map(diagnostic));
      this.panel.dataset.name = name;
    }
    answer?.forEach(([, value], index) => {
      const inputs = this.panel.children[index].querySelectorAll("input");
      inputs.forEach((input) => input.dataset.typing || (input.valueAsNumber = value));
    });
  }

  /** @type {(layer: string, key: string, first: number) => HTMLElement} */
  #row(layer, key, first) {
    const limit = LIMITS.find(([keys]) => keys.test(key))?.[1];
    const most = limit ?? (REACH * Math.abs(first) || (WHOLE.test(key) ? 20 : REACH));
    const step = String(WHOLE.test(key) ? 1 : 10 ** Math.floor(Math.log10(most / 50)));
    const [min, max] = [first < 0 ? -most : 0, most].map(String);
    const slider = element("input", { type: "range", min, max, step, ariaLabel: `${key} slider` });
    const field = element("input", { type: "number", step: "any", ariaLabel: key });
    let gesture = new Gesture(this.editor);
    /** @type {(value: number) => Promise<void>} */
    const send = async (value) => {
      this.#busy++;
      await gesture.send({ ask: "layer", layer, change: { change: "number", key, value } });
      // This also sets back a number that was refused.
      if (--this.#busy === 0) this.show(this.#layer);
    };
    slider.addEventListener("input", () => send((field.valueAsNumber = slider.valueAsNumber)));
    slider.addEventListener("change", () => (gesture = new Gesture(this.editor)));
    field.addEventListener("input", () => (field.dataset.typing = "yes"));
    field.addEventListener("change", () => {
      delete field.dataset.typing;
      if (Number.isFinite(field.valueAsNumber)) send(field.valueAsNumber);
      gesture = new Gesture(this.editor);
    });
    return element("div", {}, element("code", {}, key), slider, field);
  }
}
