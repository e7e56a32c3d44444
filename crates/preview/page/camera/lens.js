// Projections. They take positions from the eye, so that a level far from its origin is drawn as precisely as any.

import { dot, scale } from "../vector.js";

/** @import { Vec3 } from "../types.js" */
/** @typedef {{ right: Vec3, up: Vec3, forward: Vec3 }} Axes */

/** @type {Axes} */
export const DOWNWARD = { right: [1, 0, 0], up: [0, 0, -1], forward: [0, -1, 0] };

/** @type {(a: number[], b: number[], times: number) => number[]} */
const combine = (a, b, times) => a.map((value, index) => value + b[index] * times);

export class Lens {
  /** @param {number[][]} rows those of a matrix that gives clip space */
  constructor(rows) {
    const [x, y, , w] = rows;
    const sides = [combine(w, x, 1), combine(w, x, -1), combine(w, y, 1), combine(w, y, -1)];
    this.rows = rows;
    this.sides = Float64Array.from(sides.flatMap((it) => it.map((value) => value / Math.hypot(it[0], it[1], it[2]))));
  }

  /**
   * It sees to infinity.
   * @param {Axes} axes
   * @param {[number, number]} zoom the inverse tangent of half the view, across and up
   * @param {number} near
   * @returns {Lens}
   */
  static perspective({ right, up, forward }, zoom, near) {
    return new Lens([
      [...scale(right, zoom[0]), 0],
      [...scale(up, zoom[1]), 0],
      [...forward, -2 * near],
      [...forward, 0],
    ]);
  }

  /**
   * @param {Axes} axes
   * @param {Vec3} centre
   * @param {number} radius half the width of its box
   * @param {number} depth half the length
   * @returns {Lens}
   */
  static parallel({ right, up, forward }, centre, radius, depth) {
    /** @type {(axis: Vec3, half: number) => number[]} */
    const row = (axis, half) => [...scale(axis, 1 / half), -dot(axis, centre) / half];
    return new Lens([row(right, radius), row(up, radius), row(forward, depth), [0, 0, 0, 1]]);
  }

  /**
   * @param {[number, number]} centre in clip space
   * @param {[number, number]} zoom
   * @returns {Lens} one that sees a small part of this one's view
   */
  narrowed(centre, zoom) {
    const [z, w] = this.rows.slice(2);
    const across = [0, 1].map((axis) => combine(this.rows[axis], w, -centre[axis]).map((value) => value * zoom[axis]));
    return new Lens([...across, z, w]);
  }

  /**
   * Whether a sphere may be in view. It takes plain numbers because it is asked of every prop.
   * @param {number} x
   * @param {number} y
   * @param {number} z
   * @param {number} radius
   * @returns {boolean}
   */
  sees(x, y, z, radius) {
    const sides = this.sides;
    for (let at = 0; at < sides.length; at += 4) {
      if (sides[at] * x + sides[at + 1] * y + sides[at + 2] * z + sides[at + 3] < -radius) return false;
    }
    return true;
  }

  /**
   * @param {Vec3} point
   * @param {boolean} isBoundless whether all that is ahead counts as in view
   * @returns {[number, number] | null} its place in clip space, if it is in view
   */
  project(point, isBoundless) {
    const [x, y, , w] = this.rows.map((row) => dot([row[0], row[1], row[2]], point) + row[3]);
    return (isBoundless ? 0 : Math.max(Math.abs(x), Math.abs(y))) < w ? [x / w, y / w] : null;
  }
}
