// The toolbar: what the pointer does to which layer.

import { assetMenu, choices, element, fill, find, menu } from "../panels/dom.js";
import { Numbers } from "./numbers.js";
import { Sketch } from "./sketch.js";

/** @import { Grip } from "../camera/controls.js" */
/** @import { Child } from "../panels/dom.js" */
/** @import { Layer } from "../types.js" */
/** @import { Viewport } from "../viewport.js" */
/** @import { Editor } from "./editor.js" */
/** @typedef {"Select" | "Add" | "Paint" | "Draw" | "Numbers"} Tool */

/** @type {Record<Tool, string | null>} */
const HINTS = {
  Select: null,
  Add: "Click to add a prop · drag to orbit",
  Paint: "Drag to paint · Alt-drag to orbit",
  Draw: "Click each point · Enter to finish · Backspace to go back",
  Numbers: null,
};
/** @type {[number, string][]} what each brush multiplies the density by */
const BRUSHES = [
  [3, "Thicker"],
  [0.3, "Thinner"],
  [0, "Clear"],
  [1, "Normal"],
];
/** Shares of a brush's width: its soft edge, and the least step between the points of a stroke. */
const [FADE, STEP] = [0.2, 0.25];
/** In metres. The second click of a double-click adds no point. */
const LEAST_STEP = 0.02;
/** @type {Record<string, { within?: boolean, isStrip?: boolean }>} the one with no `within` is a course */
const DRAWINGS = {
  "Keep out of a region": { within: false },
  "Keep inside a region": { within: true },
  "Keep off a path": { within: false, isStrip: true },
  "Keep to a path": { within: true, isStrip: true },
  "Follow a path": {},
};

/** @type {(layer: Layer) => boolean} */
const isScattered = (layer) => layer.isScattered;
/** @type {(layer: Layer) => boolean} */
const followsLine = ({ amount }) => ["stations", "run"].includes(amount);

export class Tools {
  /** @type {Tool} */
  tool = "Select";
  #layerId = "";
  #asset = "";
  #times = BRUSHES[0][0];
  #drawing = "";
  #width = element("input", { type: "number", min: "0.1", step: "any", value: "3", ariaLabel: "Width" });
  /** What the options were last made for. They are left alone otherwise, since one may be in use. */
  #shown = "";
  #showTool;

  /**
   * @param {Viewport} viewport
   * @param {Editor} editor
   * @param {() => void} onChoose
   */
  constructor(viewport, editor, onChoose) {
    this.viewport = viewport;
    this.editor = editor;
    this.sketch = new Sketch(viewport);
    this.numbers = new Numbers(editor);
    const tools = /** @type {Tool[]} */ (Object.keys(HINTS));
    this.#showTool = choices(
      find("#tools"),
      tools.map((tool) => [tool, tool]),
      (tool) => (this.choose(tool), onChoose()),
    );
    this.#width.addEventListener("input", () => this.refresh());
    viewport.canvas.addEventListener("pointermove", (event) => this.#hover(event));
    viewport.canvas.addEventListener("pointerleave", () => ((this.sketch.hover = null), this.sketch.draw()));
    this.choose("Select");
  }

  /** @returns {string | null} */
  get hint() {
    return HINTS[this.tool];
  }

  /** @returns {Layer | undefined} */
  get #layer() {
    const { layers } = this.viewport.world.overview;
    return layers.find(({ id }) => id === this.#layerId) ?? layers.findLast(isScattered) ?? layers.at(-1);
  }

  /** @type {(tool: Tool) => void} */
  choose(tool) {
    this.tool = tool;
    this.#showTool(tool);
    this.viewport.canvas.dataset.tool = tool;
    this.sketch.clear();
    this.refresh();
    this.viewport.redraw();
  }

  /** @type {(id: string) => void} */
  chooseLayer(id) {
    this.#layerId = id;
    this.refresh();
  }

  /** @returns {void} after each build, and each choice */
  refresh() {
    const [{ tool, sketch }, layer, { layers }] = [this, this.#layer, this.viewport.world.overview];
    find("#options").hidden = tool === "Select" || !layer;
    if (!layer) return;
    const drawings = Object.keys(DRAWINGS).filter((name) => "within" in DRAWINGS[name] || followsLine(layer));
    if (!drawings.includes(this.#drawing)) this.#drawing = followsLine(layer) ? "Follow a path" : drawings[0];
    if (!layer.kinds.some(({ asset }) => asset === this.#asset)) this.#asset = layer.kinds[0]?.asset ?? "";
    if (this.#times > 1 && !isScattered(layer)) this.#times = 0;
    const { within, isStrip } = DRAWINGS[this.#drawing];
    sketch.width = tool === "Paint" || isStrip ? this.#width.valueAsNumber || 0 : 0;
    sketch.isClosed = within === undefined ? layer.isLoop : !isStrip;
    sketch.hasHandles = tool === "Draw";
    if (tool === "Numbers") this.numbers.show(layer.name);
    const names = layers.map(({ id, name }) => /** @type {[string, string]} */ ([id, name]));
    const assets = layer.kinds.map(({ asset }) => asset);
    const shown = JSON.stringify([
      tool,
      layer.id,
      layer.amount,
      layer.isScattered,
      names,
      assets,
      this.#drawing,
      this.#times,
    ]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const layerMenu = menu("Layer", names, layer.id, (id) => this.chooseLayer(id));
    fill(find("#options"), [layerMenu, ...this.#options(layer, drawings)]);
  }

  /** @type {(layer: Layer, drawings: string[]) => Child[]} */
  #options(layer, drawings) {
    const width = element("label", {}, "Width ", this.#width, " m");
    /** @type {(words: string) => Child} */
    const ifCounted = (words) =>
      layer.amount === "count" && element("p", { className: "note" }, `This layer keeps its count, so ${words}.`);
    if (this.tool === "Numbers") return [this.numbers.panel];
    if (this.tool === "Add") {
      const assets = assetMenu("Model", [layer], this.#asset, (asset) => (this.#asset = asset));
      return [assets, ifCounted("one prop goes for each that you add")];
    }
    if (this.tool === "Paint") {
      const brushes = element("div", { className: "choices" });
      const offered = BRUSHES.filter(([times]) => times <= 1 || isScattered(layer));
      choices(brushes, offered, (times) => ((this.#times = times), this.refresh()))(this.#times);
      return [width, brushes, ifCounted("painting moves props about")];
    }
    const names = drawings.map((name) => /** @type {[string, string]} */ ([name, name]));
    return [
      menu("Shape", names, this.#drawing, (name) => ((this.#drawing = name), this.refresh())),
      DRAWINGS[this.#drawing].isStrip && width,
      element("button", { onclick: () => this.finish() }, "Finish"),
      DRAWINGS[this.#drawing].within &&
        element("p", { className: "note" }, "If the layer has such a shape already, props go in both."),
    ];
  }

  /** @type {(pixel: [number, number]) => import("../types.js").Vec3 | null} */
  #groundAt(pixel) {
    return this.viewport.supportAt(pixel, this.#layer?.onProps ?? false);
  }

  /** @type {(event: PointerEvent) => void} */
  #hover({ offsetX, offsetY, buttons }) {
    if (this.tool !== "Paint" && this.tool !== "Draw") return;
    this.sketch.hover = buttons ? null : this.#groundAt([offsetX, offsetY]);
    this.sketch.draw();
  }

  /** @type {(change: object) => Promise<boolean>} */
  async #changeLayer(change) {
    return Boolean(await this.editor.make({ ask: "layer", layer: this.#layer?.name, change }));
  }

  /** @type {(from: [number, number]) => Grip | null} begins a stroke, if the tool is the brush */
  grip(from) {
    if (this.tool !== "Paint") return null;
    const [{ sketch }, { width }, times] = [this, this.sketch, this.#times];
    /** @type {(pixel: [number, number]) => void} */
    const move = (pixel) => {
      const ground = this.#groundAt(pixel);
      if (ground) sketch.extend(ground, STEP * width);
    };
    sketch.clear();
    move(from);
    const end = () => {
      const [points, fade] = [sketch.inPlan, times > 0 && times !== 1 ? FADE * width : 0];
      sketch.clear();
      if (points.length > 0) this.#changeLayer({ change: "stroke", points, width, times, fade });
    };
    return { move, end, cancel: () => sketch.clear() };
  }

  /** @type {(pixel: [number, number]) => boolean} whether the tool took the click */
  click(pixel) {
    if (this.tool === "Select" || this.tool === "Numbers") return false;
    const at = this.#groundAt(pixel);
    if (at && this.tool === "Add") this.editor.make({ ask: "add", layer: this.#layer?.id, asset: this.#asset, at });
    if (at && this.tool === "Draw") this.sketch.extend(at, LEAST_STEP);
    return true;
  }

  /** @returns {Promise<void>} writes the region or the path. One that is refused stays, to be mended */
  async finish() {
    if (this.tool !== "Draw") return;
    const [{ within, isStrip }, { inPlan: points, width, isClosed }] = [DRAWINGS[this.#drawing], this.sketch];
    if (points.length < (isClosed ? 3 : 2)) {
      return this.editor.tell([element("p", {}, `Click at least ${isClosed ? "three" : "two"} points first.`)]);
    }
    const region = { change: "region", points, within, width: isStrip ? width : null };
    if (await this.#changeLayer(within === undefined ? { change: "course", points } : region)) this.sketch.clear();
  }

  /** @returns {void} */
  dropLastPoint() {
    this.sketch.points.pop();
    this.sketch.draw();
  }

  /** @returns {void} drops the drawing, or with none, the tool */
  escape() {
    if (this.sketch.points.length > 0) this.sketch.clear();
    else this.choose("Select");
  }
}
