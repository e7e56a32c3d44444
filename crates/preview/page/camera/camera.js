// Where the view is from.

import { UP, add, clamp, cross, dot, mix, subtract } from "../vector.js";
import { Lens } from "./lens.js";

/** @import { Vec3 } from "../types.js" */
/** @import { Axes } from "./lens.js" */
/** @typedef {{ focus: Vec3, distance: number, yaw: number, pitch: number }} Orbit */

export const EYE_HEIGHT = 1.7;
/** For a view 50 degrees high. */
export const ZOOM = 1 / Math.tan((25 * Math.PI) / 180);
const STEEPEST = 1.55;
const CLOSEST = 0.15;
const FARTHEST = 1e6;
/** A walker is taken to be looking this far ahead. */
const WALKERS_FOCUS = 10;
const FLIGHT_MS = 450;

/** @type {(yaw: number, pitch: number) => Axes} */
export function axesOf(yaw, pitch) {
  const [sin, cos, level] = [Math.sin(yaw), Math.cos(yaw), Math.cos(pitch)];
  /** @type {Vec3} */
  const right = [cos, 0, -sin];
  /** @type {Vec3} */
  const forward = [-sin * level, Math.sin(pitch), -cos * level];
  return { right, up: cross(right, forward), forward };
}

export class Camera {
  /** @type {Vec3} */
  eye = [0, 0, 0];
  /** Radians. At zero it looks along -Z. */
  yaw = 0.45;
  pitch = -0.6;
  /** To the point that it orbits. */
  distance = 10;
  isWalking = false;
  /** @type {{ from: Orbit, to: Orbit, start: number } | null} */
  flight = null;

  /** @returns {Axes} */
  get axes() {
    return axesOf(this.yaw, this.pitch);
  }

  /** @returns {Vec3} the level way ahead */
  get heading() {
    return cross(UP, this.axes.right);
  }

  /** @returns {Vec3} */
  get focus() {
    return add(this.eye, this.axes.forward, this.distance);
  }

  /**
   * @param {number} aspect
   * @returns {Lens}
   */
  lens(aspect) {
    return Lens.perspective(this.axes, [ZOOM / aspect, ZOOM], clamp(this.distance / 60, 0.02, 20));
  }

  /**
   * @param {Vec3} focus
   * @param {number} distance
   * @returns {void}
   */
  lookAt(focus, distance) {
    this.distance = clamp(distance, CLOSEST, FARTHEST);
    this.eye = add(focus, this.axes.forward, -this.distance);
  }

  /**
   * Goes round the focus, or turns a walker's head.
   * @param {number} yaw
   * @param {number} pitch
   * @returns {void}
   */
  turn(yaw, pitch) {
    const focus = this.focus;
    this.yaw = (this.yaw + yaw) % (2 * Math.PI);
    this.pitch = clamp(this.pitch + pitch, -STEEPEST, STEEPEST);
    if (!this.isWalking) this.lookAt(focus, this.distance);
  }

  /**
   * Puts the focus as far ahead as a point is, without moving.
   * @param {Vec3} point
   * @returns {void}
   */
  focusOn(point) {
    this.distance = clamp(dot(subtract(point, this.eye), this.axes.forward), CLOSEST, FARTHEST);
  }

  /**
   * @param {Vec3} point it keeps its place in the view
   * @param {number} factor below 1 goes nearer
   * @returns {void}
   */
  zoom(point, factor) {
    const distance = clamp(this.distance * factor, CLOSEST, FARTHEST);
    this.eye = mix(point, this.eye, distance / this.distance);
    this.distance = distance;
  }

  /**
   * @param {Vec3} feet
   * @returns {void}
   */
  standAt(feet) {
    this.eye = add(feet, UP, EYE_HEIGHT);
    this.pitch = -0.15;
    this.distance = WALKERS_FOCUS;
    this.isWalking = true;
    this.flight = null;
  }

  /**
   * Starts to move smoothly, and ends in orbit.
   * @param {Vec3} focus
   * @param {number} distance
   * @param {{ yaw: number, pitch: number }} [way]
   * @returns {void}
   */
  flyTo(focus, distance, way = { yaw: this.yaw, pitch: Math.min(this.pitch, -0.5) }) {
    const from = { focus: this.focus, distance: this.distance, yaw: this.yaw, pitch: this.pitch };
    this.flight = { from, to: { focus, distance, ...way }, start: performance.now() };
    this.isWalking = false;
  }

  /** @returns {boolean} whether a flight moved it */
  advance() {
    if (!this.flight) return false;
    const { from, to, start } = this.flight;
    const time = Math.min((performance.now() - start) / FLIGHT_MS, 1);
    const share = time * time * (3 - 2 * time);
    this.yaw = from.yaw + (to.yaw - from.yaw) * share;
    this.pitch = from.pitch + (to.pitch - from.pitch) * share;
    this.lookAt(mix(from.focus, to.focus, share), from.distance * (to.distance / from.distance) ** share);
    if (time === 1) this.flight = null;
    return true;
  }

  /** @returns {string} for the page's address */
  toString() {
    const numbers = [...this.eye, this.yaw, this.pitch, this.distance].map((value) => +value.toFixed(3));
    return [this.isWalking ? "walk" : "orbit", ...numbers].join(",");
  }

  /**
   * @param {string} text
   * @returns {boolean} whether it was something that `toString` gives
   */
  restore(text) {
    const [gait, ...words] = text.split(",");
    const [x, y, z, yaw, pitch, distance] = words.map(Number);
    if (![x, y, z, yaw, pitch, distance].every(Number.isFinite)) return false;
    this.eye = [x, y, z];
    this.yaw = yaw;
    this.pitch = clamp(pitch, -STEEPEST, STEEPEST);
    this.distance = clamp(distance, CLOSEST, FARTHEST);
    this.isWalking = gait === "walk";
    this.flight = null;
    return true;
  }
}
