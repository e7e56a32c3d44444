// The stroke or the shape that is being drawn, as an overlay on the view.

import { add, length, subtract, unit } from "../vector.js";
import { find } from "../panels/dom.js";

/** @import { Vec3 } from "../types.js" */
/** @import { Viewport } from "../viewport.js" */

const SIDES_OF_A_DISC = 24;
const HANDLE_PIXELS = 4;

/** @type {(tag: string, attributes: Record<string, string | number>) => SVGElement} */
function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, String(value)));
  return made;
}

/** @type {(centre: Vec3, radius: number) => Vec3[]} */
const disc = (centre, radius) =>
  Array.from({ length: SIDES_OF_A_DISC }, (_, side) => {
    const angle = (2 * Math.PI * side) / SIDES_OF_A_DISC;
    return add(centre, [Math.cos(angle), 0, Math.sin(angle)], radius);
  });

/** @type {(from: Vec3, to: Vec3, radius: number) => Vec3[]} */
function strip(from, to, radius) {
  const side = unit([to[2] - from[2], 0, from[0] - to[0]]);
  return [add(from, side, radius), add(to, side, radius), add(to, side, -radius), add(from, side, -radius)];
}

export class Sketch {
  /** @type {Vec3[]} */
  points = [];
  /** @type {Vec3 | null} the ground under the pointer */
  hover = null;
  /** In metres. With none, the points are a polygon or a line. */
  width = 0;
  isClosed = false;
  hasHandles = false;

  /** @param {Viewport} viewport */
  constructor(viewport) {
    this.viewport = viewport;
  }

  /** @returns {[number, number][]} in plan, as strew takes them */
  get inPlan() {
    return this.points.map(([x, , z]) => [x, z]);
  }

  /** @type {(point: Vec3, leastStep: number) => void} */
  extend(point, leastStep) {
    const last = this.points.at(-1);
    if (!last || length(subtract(point, last)) > leastStep) this.points.push(point);
    this.draw();
  }

  /** @returns {void} */
  clear() {
    [this.points, this.hover] = [[], null];
    this.draw();
  }

  /** @returns {void} */
  draw() {
    const [all, radius] = [this.hover ? [...this.points, this.hover] : this.points, this.width / 2];
    /** @type {(points: Vec3[]) => [number, number][]} */
    const pixels = (points) => points.map((point) => this.viewport.pixelOf(point, true)).filter((it) => it !== null);
    const strips = all.slice(1).map((to, index) => strip(all[index], to, radius));
    const areas = radius > 0 ? [...all.map((point) => disc(point, radius)), ...strips] : this.isClosed ? [all] : [];
    const area = shape("g", {});
    const finite = areas.filter((corners) => corners.flat().every(Number.isFinite));
    area.append(...finite.map((corners) => shape("polygon", { points: pixels(corners).join(" ") })));
    const handles = pixels(this.points).map(([cx, cy]) => shape("circle", { cx, cy, r: HANDLE_PIXELS }));
    const line = shape("polyline", { points: pixels(all).join(" ") });
    find("#sketch").replaceChildren(area, ...(this.hasHandles ? [line, ...handles] : []));
  }
}
