// One layer on one tile, with what is needed to choose among its props quickly.

import { layerOf } from "../ids.js";
import { add, read, scale, sphereAround, turn } from "../vector.js";
import { fateColour, tint } from "./colours.js";

/** @import { ChunkData, Layer, Vec3 } from "../types.js" */
/** @import { Sphere } from "../vector.js" */
/** @import { Palette } from "./colours.js" */

export const TRANSFORM = 8;

export class Chunk {
  /** The centre, from `data.origin`, and the radius of each prop. */
  spheres = new Float32Array();
  /** @type {Sphere} holds them all, and the marks */
  bounds = { centre: [0, 0, 0], radius: 0 };
  #shapes = "";
  /** @type {{ palette: Palette, colours: Float32Array } | null} */
  #tints = null;

  /**
   * @param {ChunkData} data
   * @param {Layer} layer
   */
  constructor(data, layer) {
    this.data = data;
    this.layer = layer;
    this.fateColours = data.fates.map(fateColour);
    this.fateCounts = data.fates.map(() => 0);
    for (const fate of data.markFates) this.fateCounts[fate]++;
    this.adopt(layer);
  }

  /**
   * Takes a later build's word on what its kinds are.
   * @param {Layer} layer
   * @returns {void}
   */
  adopt(layer) {
    if (layer === this.layer && this.#shapes) return;
    const shapes = JSON.stringify(layer.kinds.map((kind) => kind.mesh?.key));
    this.layer = layer;
    this.#tints = null;
    if (shapes !== this.#shapes) this.#measure();
    this.#shapes = shapes;
  }

  /** @returns {void} */
  #measure() {
    const { kinds, transforms, markPositions, origin } = this.data;
    const shapes = this.layer.kinds.map((kind) => sphereAround(kind.mesh ?? { low: [0, 0, 0], high: [0, 0, 0] }));
    /** @type {{ low: Vec3, high: Vec3 }} */
    const box = { low: [0, 0, 0], high: [0, 0, 0] };
    /** @type {(centre: Vec3, radius: number) => void} */
    const include = (centre, radius) =>
      centre.forEach((value, axis) => {
        box.low[axis] = Math.min(box.low[axis], value - radius);
        box.high[axis] = Math.max(box.high[axis], value + radius);
      });
    this.spheres = new Float32Array(4 * kinds.length);
    kinds.forEach((kind, index) => {
      const [at, shape] = [TRANSFORM * index, shapes[kind]];
      const [size, stretch] = [transforms[at + 3], Math.hypot(...transforms.subarray(at + 4, at + 8))];
      const [x, y, z] = scale(shape.centre, size);
      const centre = add(
        read(transforms, at),
        turn([x * stretch, y, z], scale(read(transforms, at + 4), 1 / stretch), transforms[at + 7] / stretch),
      );
      const radius = shape.radius * size * Math.max(stretch, 1);
      this.spheres.set([...centre, radius], 4 * index);
      include(centre, radius);
    });
    for (let at = 0; at < markPositions.length; at += 3) include(read(markPositions, at), 0.1);
    const { centre, radius } = sphereAround(box);
    this.bounds = { centre: add(origin, centre), radius };
  }

  /**
   * @param {Palette} palette
   * @returns {Float32Array | null} a linear colour for each prop, unless they keep their materials
   */
  tints(palette) {
    if (palette.colouring === "material") return null;
    if (this.#tints?.palette !== palette) {
      const { kinds, groups, gaps } = this.data;
      const colours = new Float32Array(3 * kinds.length);
      kinds.forEach((kind, at) => colours.set(tint(palette, this.layer.kinds[kind], groups[at], gaps[at]), 3 * at));
      this.#tints = { palette, colours };
    }
    return this.#tints.colours;
  }

  /** @type {(index: number) => Vec3} of a prop, in the world */
  pivot(index) {
    return add(this.data.origin, read(this.data.transforms, TRANSFORM * index));
  }

  /**
   * @param {number} index counts the props, then the marks
   * @returns {string} its id, as strew writes it
   */
  name(index) {
    const { ids, markIds } = this.data;
    const [words, at] = 2 * index < ids.length ? [ids, 2 * index] : [markIds, 2 * index - ids.length];
    return `${this.layer.id}-${[words[at], words[at + 1]].map((word) => word.toString(16).padStart(8, "0")).join("")}`;
  }

  /**
   * @param {string} name
   * @returns {number} the index of the prop with this id, or -1
   */
  find(name) {
    if (layerOf(name) !== this.layer.id) return -1;
    const [ids, low] = [this.data.ids, parseInt(name.slice(-8), 16)];
    for (let at = ids.indexOf(low); at >= 0; at = ids.indexOf(low, at + 1)) {
      if (this.name(at >> 1) === name) return at >> 1;
    }
    return -1;
  }
}
