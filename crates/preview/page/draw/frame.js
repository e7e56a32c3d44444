// Chooses what one frame draws: the props that look largest as meshes, within a budget, and the rest as dots.

import { clamp, subtract } from "../vector.js";
import { TRANSFORM } from "../world/chunk.js";

/** @import { Lens } from "../camera/lens.js" */
/** @import { Vec3 } from "../types.js" */
/** @import { Chunk } from "../world/chunk.js" */
/** @import { Choices, Shown } from "../world/world.js" */
/** @import { Mesh } from "./mesh.js" */

/**
 * @typedef {object} Sight
 * @property {Vec3} eye
 * @property {Lens} lens
 * @property {number} focalLength in pixels
 * @property {Lens} nearShadows
 * @property {number} triangles how many the props may have
 * @property {boolean} isCrowded whether props too small to see may be left out
 */

/** @typedef {{ mesh: Mesh, first: number, count: number, nearCount: number }} Batch the near ones come first */

/** Floats for each instance: centre and scale, rotation, tint and number. */
export const INSTANCE = 12;
/** Floats for each dot: centre and radius in pixels, colour and number. */
export const DOT_SIZE = 8;
/** The number of the level itself. Props and marks follow, and zero is the sky. */
export const LEVEL = 1;

/** Radii in pixels. */
const LEAST_MESH = 2.5;
const LEAST_DOT = 0.3;
const LEAST_LONE_DOT = 0.9;
const LEAST_TINTED_DOT = 1.6;
const LEAST_MARK = 1.7;
const GREATEST_MARK = 6;
const MARK_METRES = 0.2;
/** A prop's shadow ends within this many of its radii. */
const SHADOW_REACH = 3;
const STEPS_PER_DOUBLING = 8;
/** Every instance costs as much as this many triangles. */
const OVERHEAD = 8;

/** @type {(pixels: number) => number} */
const step = (pixels) => clamp(Math.floor(Math.log2(pixels / LEAST_MESH) * STEPS_PER_DOUBLING), -1, 127);

/** An array that grows, and keeps its room from frame to frame. */
class Floats {
  values = new Float32Array(1024);
  length = 0;

  /** @type {(count: number) => number} gives the start of so many more */
  claim(count) {
    if (this.length + count > this.values.length) {
      const larger = new Float32Array(2 * (this.length + count));
      larger.set(this.values);
      this.values = larger;
    }
    return (this.length += count) - count;
  }
}

export class Frame {
  /** @type {Vec3} */
  eye = [0, 0, 0];
  instances = new Floats();
  dots = new Floats();
  /** @type {Batch[]} */
  scenery = [];
  /** @type {Batch[]} */
  props = [];
  /** @type {Batch | null} */
  selected = null;
  /** @type {{ chunk: Chunk, first: number }[]} the first number of each chunk */
  #numbered = [];
  /** For each prop in view: its chunk, its index there and its radius in pixels. */
  #seen = new Floats();

  /**
   * @param {Shown} shown
   * @param {Sight} sight
   * @param {Choices} choices
   * @returns {void}
   */
  compose(shown, sight, choices) {
    this.instances.length = this.dots.length = this.#seen.length = 0;
    this.eye = sight.eye;
    this.props = [];
    this.selected = null;
    this.#numbered = [];
    this.scenery = shown.scenery.map((mesh) => {
      const at = this.instances.claim(INSTANCE);
      this.instances.values.set([...subtract(mesh.bounds.centre, sight.eye), 1, 0, 0, 0, 1, -1, 0, 0, LEVEL], at);
      return { mesh, first: at / INSTANCE, count: 1, nearCount: 1 };
    });
    const chunks = shown.chunks.filter(({ chunk: { bounds, layer } }) =>
      sight.lens.sees(...subtract(bounds.centre, sight.eye), bounds.radius + SHADOW_REACH * layer.reach),
    );
    let [first, least, spent] = [LEVEL + 1, 128, 0];
    const costs = new Float64Array(least);
    for (const { chunk, meshes } of chunks) {
      this.#numbered.push({ chunk, first });
      this.#findProps(this.#numbered.length - 1, meshes, sight, choices.ceiling, costs);
      this.#addMarks(chunk, first + chunk.data.kinds.length, sight, choices.ceiling);
      first += chunk.data.kinds.length + chunk.data.markFates.length;
    }
    // The very largest are drawn whatever they cost.
    while (least > 0 && (spent === 0 || spent + costs[least - 1] <= sight.triangles)) spent += costs[--least];
    this.#addProps(chunks, least, sight, choices);
  }

  /**
   * @param {number} owner indexes the numbered chunks
   * @param {(Mesh | undefined)[]} meshes
   * @param {Sight} sight
   * @param {number} ceiling
   * @param {Float64Array} costs triangles, by the step of their size in the view
   * @returns {void}
   */
  #findProps(owner, meshes, { eye, lens, focalLength }, ceiling, costs) {
    const [{ data, spheres }, seen] = [this.#numbered[owner].chunk, this.#seen];
    const [dx, dy, dz] = subtract(data.origin, eye);
    for (let index = 0; index < data.kinds.length; index++) {
      const x = spheres[4 * index] + dx,
        y = spheres[4 * index + 1] + dy,
        z = spheres[4 * index + 2] + dz;
      const radius = spheres[4 * index + 3],
        mesh = meshes[data.kinds[index]];
      if (!mesh || y + eye[1] - radius > ceiling || !lens.sees(x, y, z, SHADOW_REACH * radius)) continue;
      const pixels = (focalLength * radius) / Math.sqrt(x * x + y * y + z * z),
        at = seen.claim(3);
      seen.values[at] = owner;
      seen.values[at + 1] = index;
      seen.values[at + 2] = pixels;
      if (pixels >= LEAST_MESH) costs[step(pixels)] += mesh.triangles + OVERHEAD;
    }
  }

  /** @type {(chunk: Chunk, first: number, sight: Sight, ceiling: number) => void} */
  #addMarks({ data, fateColours }, first, { eye, lens, focalLength }, ceiling) {
    const [[dx, dy, dz], places] = [subtract(data.origin, eye), data.markPositions];
    data.markFates.forEach((fate, index) => {
      const x = places[3 * index] + dx,
        y = places[3 * index + 1] + dy,
        z = places[3 * index + 2] + dz;
      if (y + eye[1] > ceiling || !lens.sees(x, y, z, MARK_METRES)) return;
      const pixels = clamp((focalLength * MARK_METRES) / Math.sqrt(x * x + y * y + z * z), LEAST_MARK, GREATEST_MARK);
      this.#addDot(x, y, z, -pixels, fateColours[fate], 0, first + index);
    });
  }

  /** @type {(x: number, y: number, z: number, pixels: number, colours: ArrayLike<number>, start: number, number: number) => void} */
  #addDot(x, y, z, pixels, colours, start, number) {
    const at = this.dots.claim(DOT_SIZE),
      values = this.dots.values;
    values[at] = x;
    values[at + 1] = y;
    values[at + 2] = z;
    values[at + 3] = pixels;
    for (let channel = 0; channel < 3; channel++) values[at + 4 + channel] = colours[start + channel];
    values[at + 7] = number;
  }

  /**
   * @param {Shown["chunks"]} chunks
   * @param {number} least the least step of size that is drawn as a mesh
   * @param {Sight} sight
   * @param {Choices} choices
   * @returns {void}
   */
  #addProps(chunks, least, { eye, nearShadows, isCrowded }, { palette, selected, carried }) {
    const [seen, leastPixels] = [this.#seen.values, LEAST_MESH * 2 ** (least / STEPS_PER_DOUBLING)];
    const owners = chunks.map(({ chunk, meshes }, owner) => ({
      ...this.#numbered[owner],
      meshes,
      likenesses: meshes.map((mesh) => mesh?.likeness),
      offset: subtract(chunk.data.origin, eye),
      tints: chunk.tints(palette),
      chosen: selected ? chunk.find(selected) : -1,
    }));
    /** @type {Map<Mesh, [number[], number[]]>} the places in `seen` of its near instances, and of the rest */
    const sorted = new Map();
    for (let at = 0; at < this.#seen.length; at += 3) {
      const { chunk, first, meshes, likenesses, offset, tints, chosen } = owners[seen[at]];
      const index = seen[at + 1],
        kind = chunk.data.kinds[index],
        spheres = chunk.spheres;
      const x = spheres[4 * index] + offset[0],
        y = spheres[4 * index + 1] + offset[1],
        z = spheres[4 * index + 2] + offset[2];
      const mesh = meshes[kind],
        likeness = likenesses[kind];
      if (!mesh || !likeness) continue;
      const pixels = seen[at + 2] * likeness.share;
      if (seen[at + 2] >= leastPixels || index === chosen) {
        if (!sorted.has(mesh)) sorted.set(mesh, [[], []]);
        sorted.get(mesh)?.[nearShadows.sees(x, y, z, spheres[4 * index + 3]) ? 0 : 1].push(at);
      } else if (tints) {
        this.#addDot(x, y, z, Math.max(pixels, LEAST_TINTED_DOT), tints, 3 * index, first + index);
      } else if (!isCrowded || pixels >= LEAST_DOT) {
        this.#addDot(x, y, z, Math.max(pixels, isCrowded ? 0 : LEAST_LONE_DOT), likeness.colour, 0, first + index);
      }
    }
    for (const [mesh, [near, far]] of sorted) {
      this.props.push({
        mesh,
        first: this.instances.length / INSTANCE,
        count: near.length + far.length,
        nearCount: near.length,
      });
      for (const place of near.concat(far)) {
        const { chunk, first, offset, tints, chosen } = owners[seen[place]];
        const index = seen[place + 1],
          at = this.instances.claim(INSTANCE),
          values = this.instances.values;
        for (let axis = 0; axis < 3; axis++) {
          values[at + axis] = chunk.spheres[4 * index + axis] + offset[axis];
          values[at + 8 + axis] = tints ? tints[3 * index + axis] : -1;
        }
        for (let word = 3; word < TRANSFORM; word++)
          values[at + word] = chunk.data.transforms[TRANSFORM * index + word];
        values[at + 11] = first + index;
        if (index !== chosen) continue;
        this.selected = { mesh, first: at / INSTANCE, count: 1, nearCount: 1 };
        if (carried) subtract(carried, chunk.pivot(index)).forEach((shift, axis) => (values[at + axis] += shift));
      }
    }
  }

  /** @returns {Batch[]} the props but for the selected one */
  get others() {
    const { selected } = this;
    return this.props.flatMap((batch) => {
      if (batch.mesh !== selected?.mesh) return batch;
      const before = selected.first - batch.first;
      return [
        { ...batch, count: before },
        { ...batch, first: selected.first + 1, count: batch.count - before - 1 },
      ];
    });
  }

  /**
   * @param {number} number as a probe reads it
   * @returns {string | null} the id of the prop or candidate that has it
   */
  name(number) {
    const owner = this.#numbered.findLast(({ first }) => first <= number);
    return owner ? owner.chunk.name(number - owner.first) : null;
  }
}
