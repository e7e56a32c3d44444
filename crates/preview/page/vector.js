/** @import { Vec3 } from "./types.js" */

/** @type {Vec3} */
export const UP = [0, 1, 0];

/** @type {(a: Vec3, b: Vec3, times?: number) => Vec3} `a` plus so many of `b` */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const subtract = (a, b) => add(a, b, -1);

/** @type {(a: Vec3, times: number) => Vec3} */
export const scale = (a, times) => add([0, 0, 0], a, times);

/** @type {(a: Vec3, b: Vec3, share: number) => Vec3} */
export const mix = (a, b, share) => add(a, subtract(b, a), share);

/** @type {(a: Vec3, b: Vec3) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vec3) => number} */
export const length = (a) => Math.sqrt(dot(a, a));

/** @type {(a: Vec3) => Vec3} */
export const unit = (a) => scale(a, 1 / length(a));

/** @type {(values: Float32Array, start: number) => Vec3} */
export const read = (values, start) => [values[start], values[start + 1], values[start + 2]];

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(point: Vec3, low: Vec3, high: Vec3) => number} */
export const distanceToBox = (point, low, high) =>
  Math.hypot(...point.map((value, axis) => value - clamp(value, low[axis], high[axis])));

/** @typedef {{ centre: Vec3, radius: number }} Sphere */

/** @type {(box: { low: Vec3, high: Vec3 }) => Sphere} */
export const sphereAround = ({ low, high }) => ({
  centre: mix(low, high, 0.5),
  radius: length(subtract(high, low)) / 2,
});

/**
 * @param {Vec3} point
 * @param {Vec3} axis a unit quaternion's X, Y and Z
 * @param {number} w
 * @returns {Vec3}
 */
export const turn = (point, axis, w) => add(point, cross(axis, add(cross(axis, point), point, w)), 2);
