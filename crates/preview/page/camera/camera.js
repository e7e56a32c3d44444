// Where the view is from.

import { UP, add, clamp, cross, dot, mix, subtract } from "../vector.js";
import { Lens } from "./lens.js";

/** @import { Vec3 } from "../types.js" */
/** @import { Axes } from "./lens.js" */

export const EYE_HEIGHT = 1.7;
/** For a view 50 degrees high. */
export const ZOOM = 1 / Math.tan((25 * Math.PI) / 180);
const STEEPEST = 1.55;
const CLOSEST = 0.15;
const FARTHEST = 1e6;
/** A walker is taken to be looking this far ahead. */
const WALKERS_FOCUS = 10;
const FLIGHT_MS = 450;

export class Camera {
  /** @type {Vec3} */
  eye = [0, 0, 0];
  /** Radians. At zero it looks along -Z. */
  yaw = 0.45;
  pitch = -0.6;
  /** To the point that it orbits. */
  distance = 10;
  isWalking = false;
  /** @type {{ from: Vec3, to: Vec3, distances: number[], pitches: number[], start: number } | null} */
  flight = null;

  /** @returns {Axes} */
  get axes() {
    const [sin, cos, level] = [Math.sin(this.yaw), Math.cos(this.yaw), Math.cos(this.pitch)];
    /** @type {[Vec3, Vec3]} */
    const [right, forward] = [
      [cos, 0, -sin],
      [-sin * level, Math.sin(this.pitch), -cos * level],
    ];
    return { right, up: cross(right, forward), forward };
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
   * @returns {void}
   */
  flyTo(focus, distance) {
    const [distances, pitches] = [
      [this.distance, distance],
      [this.pitch, Math.min(this.pitch, -0.5)],
    ];
    this.flight = { from: this.focus, to: focus, distances, pitches, start: performance.now() };
    this.isWalking = false;
  }

  /** @returns {boolean} whether a flight moved it */
  advance() {
    if (!this.flight) return false;
    const { from, to, distances, pitches, start } = this.flight;
    const time = Math.min((performance.now() - start) / FLIGHT_MS, 1);
    const share = time * time * (3 - 2 * time);
    this.pitch = pitches[0] + (pitches[1] - pitches[0]) * share;
    this.lookAt(mix(from, to, share), distances[0] * (distances[1] / distances[0]) ** share);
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
