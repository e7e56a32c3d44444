// Moves the camera by pointer and keys.

import { UP, add, clamp, length, scale, subtract } from "../vector.js";
import { EYE_HEIGHT, ZOOM, axesOf } from "./camera.js";

/** @import { Vec3 } from "../types.js" */
/** @import { Viewport } from "../viewport.js" */

/**
 * A drag that belongs to a tool, and not to the camera.
 * @typedef {{ move: (pixel: [number, number]) => void, end?: () => void, cancel: () => void }} Grip
 */

/**
 * @typedef {object} Hand what the pointer does besides moving the camera
 * @property {(pixel: [number, number]) => Grip | null} grip
 * @property {(pixel: [number, number]) => void} click
 * @property {() => boolean} doubleClick whether it took it
 */

/** A press that moves no more pixels is a click. */
const SLOP = 4;
const RADIANS_PER_PIXEL = 0.005;
/** Metres a second. */
const WALKING_SPEED = 3.5;
/** A walker steps up onto anything lower, and passes through the rest. */
const HIGHEST_STEP = 1.2;
/** In metres: how far from what was in view a walk may start, and from a wall behind. */
const [NEAREST_START, FARTHEST_START, ELBOW_ROOM] = [2.5, 12, 0.4];
/** In radians. A walker looks this far above what was in view, so that its surroundings show. */
const RAISED_GAZE = 0.15;

/** @type {Record<string, [number, number] | undefined>} to the right, and ahead */
const WAYS = {
  KeyW: [0, 1],
  ArrowUp: [0, 1],
  KeyS: [0, -1],
  ArrowDown: [0, -1],
  KeyA: [-1, 0],
  ArrowLeft: [-1, 0],
  KeyD: [1, 0],
  ArrowRight: [1, 0],
};

/** @type {(event: KeyboardEvent) => boolean} whether a key is meant for a field or the browser */
export function isTaken({ ctrlKey, metaKey, altKey, target, key }) {
  const type = target instanceof HTMLInputElement && target.type;
  const isTyped = type === "search" || type === "number" || target instanceof HTMLSelectElement;
  return ctrlKey || metaKey || altKey || isTyped || (type === "range" && key.startsWith("Arrow"));
}

export class Controls {
  /** @type {Set<string>} */
  #held = new Set();
  #isHurrying = false;
  /** @type {{ from: [number, number], last: [number, number], isPan: boolean, hasMoved: boolean, grip: Grip | null } | null} */
  #drag = null;
  /** @type {{ at: string, point: Vec3, time: number } | null} what the wheel last zoomed toward */
  #zoom = null;

  /**
   * @param {Viewport} viewport
   * @param {Hand} hand
   */
  constructor(viewport, hand) {
    this.viewport = viewport;
    this.camera = viewport.camera;
    this.hand = hand;
    const canvas = viewport.canvas;
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("pointercancel", () => this.cancelDrag());
    canvas.addEventListener("dblclick", (event) => this.#approach(event));
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("keydown", (event) => this.#key(event));
    addEventListener("keyup", (event) => this.#key(event));
    addEventListener("blur", () => this.#held.clear());
  }

  /** @type {(event: PointerEvent) => void} */
  #press(event) {
    /** @type {[number, number]} */
    const from = [event.offsetX, event.offsetY];
    const isPan = event.button !== 0 || event.shiftKey;
    this.#drag = {
      from,
      last: from,
      isPan,
      hasMoved: false,
      grip: isPan || event.altKey ? null : this.hand.grip(from),
    };
    this.viewport.canvas.setPointerCapture(event.pointerId);
  }

  /** @type {(event: PointerEvent) => void} */
  #move({ offsetX: x, offsetY: y }) {
    const [drag, camera, canvas] = [this.#drag, this.camera, this.viewport.canvas];
    if (!drag || (!drag.hasMoved && Math.hypot(x - drag.from[0], y - drag.from[1]) <= SLOP)) return;
    if (drag.grip) {
      drag.hasMoved = true;
      return drag.grip.move([x, y]);
    }
    if (!drag.hasMoved && !camera.isWalking) {
      const ground = this.viewport.groundAt(drag.isPan ? drag.from : [canvas.clientWidth / 2, canvas.clientHeight / 2]);
      if (ground) camera.focusOn(ground);
    }
    const [across, down] = [x - drag.last[0], y - drag.last[1]];
    [drag.last, drag.hasMoved, camera.flight] = [[x, y], true, null];
    if (drag.isPan && !camera.isWalking) {
      const [{ right, up }, metres] = [camera.axes, (2 * camera.distance) / ZOOM / canvas.clientHeight];
      camera.eye = add(add(camera.eye, right, -across * metres), up, down * metres);
    } else {
      camera.turn(-across * RADIANS_PER_PIXEL, -down * RADIANS_PER_PIXEL);
    }
    this.viewport.redraw();
  }

  /** @type {(event: PointerEvent) => void} */
  #release(event) {
    this.#drag?.grip?.end?.();
    if (this.#drag && !this.#drag.hasMoved && event.button === 0) this.hand.click(this.#drag.from);
    this.#drag = null;
  }

  /** @returns {boolean} whether a tool's drag was called off */
  cancelDrag() {
    const grip = this.#drag?.grip;
    this.#drag = null;
    grip?.cancel();
    return Boolean(grip);
  }

  /** @type {(event: MouseEvent) => void} */
  #approach(event) {
    if (this.hand.doubleClick()) return;
    const [ground, camera] = [this.viewport.groundAt([event.offsetX, event.offsetY]), this.camera];
    if (!ground) return;
    if (camera.isWalking) camera.standAt(ground);
    else camera.flyTo(ground, length(subtract(ground, camera.eye)) / 3);
    this.viewport.redraw();
  }

  /** @type {(event: WheelEvent) => void} */
  #wheel(event) {
    event.preventDefault();
    const [camera, at] = [this.camera, `${event.offsetX},${event.offsetY}`];
    const notches = event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3);
    camera.flight = null;
    if (camera.isWalking) {
      this.#step(scale(camera.heading, -notches));
    } else {
      if (this.#zoom?.at !== at || event.timeStamp - this.#zoom.time > 300) {
        const point = this.viewport.groundAt([event.offsetX, event.offsetY]) ?? camera.focus;
        camera.focusOn(point);
        this.#zoom = { at, point, time: 0 };
      }
      this.#zoom.time = event.timeStamp;
      camera.zoom(this.#zoom.point, 1.2 ** notches);
    }
    this.viewport.redraw();
  }

  /** @type {(event: KeyboardEvent) => void} */
  #key(event) {
    this.#isHurrying = event.shiftKey;
    if (event.type === "keyup") this.#held.delete(event.code);
    else if (WAYS[event.code] && !isTaken(event)) {
      event.preventDefault();
      this.#held.add(event.code);
      this.viewport.redraw();
    }
  }

  /** @type {(way: Vec3) => void} */
  #step(way) {
    const camera = this.camera;
    camera.eye = add(camera.eye, way);
    if (!camera.isWalking) return;
    const feet = add(camera.eye, UP, -EYE_HEIGHT);
    const ground = this.viewport.groundUnder(add(feet, UP, HIGHEST_STEP)) ?? this.viewport.groundUnder(feet, true);
    if (ground) camera.eye[1] = ground[1] + EYE_HEIGHT;
  }

  /**
   * Stands a little way from what is in the middle of the view and looks at it, or orbits the ground ahead.
   * @param {boolean} isWalking
   * @returns {void}
   */
  setWalking(isWalking) {
    const { camera, viewport } = this;
    if (isWalking === camera.isWalking) return;
    if (isWalking) {
      const middle = viewport.pick([viewport.canvas.clientWidth / 2, viewport.canvas.clientHeight / 2], true);
      this.#standBefore(middle?.at ?? camera.focus);
    } else {
      camera.flyTo(add(add(camera.eye, camera.heading, 4), UP, -EYE_HEIGHT), 12);
    }
    viewport.redraw();
  }

  /** @type {(subject: Vec3) => void} */
  #standBefore(subject) {
    const { camera, viewport } = this;
    const [back, chest] = [axesOf(camera.yaw + Math.PI, 0), add(subject, UP, HIGHEST_STEP)];
    const wanted = clamp(length(subtract(subject, camera.eye)), NEAREST_START, FARTHEST_START);
    const wall = viewport.cast(chest, back, wanted + ELBOW_ROOM);
    const distance = wall ? Math.max(length(subtract(wall, chest)) - ELBOW_ROOM, ELBOW_ROOM) : wanted;
    const place = add(chest, back.forward, distance);
    camera.standAt(viewport.groundUnder(place) ?? viewport.groundUnder(place, true) ?? add(place, UP, -HIGHEST_STEP));
    const pitch = Math.atan2(subject[1] - camera.eye[1], distance);
    camera.turn(0, (pitch < 0 ? pitch + RAISED_GAZE : pitch) - camera.pitch);
  }

  /**
   * @param {number} seconds since the last frame
   * @returns {boolean} whether a key moved the camera
   */
  advance(seconds) {
    const camera = this.camera;
    const speed = (camera.isWalking ? WALKING_SPEED : camera.distance) * (this.#isHurrying ? 4 : 1);
    /** @type {Vec3} */
    let way = [0, 0, 0];
    for (const code of this.#held) {
      const [right, ahead] = WAYS[code] ?? [0, 0];
      way = add(add(way, camera.axes.right, right), camera.heading, ahead);
    }
    if (length(way) > 1e-6) this.#step(scale(way, (speed * Math.min(seconds, 0.2)) / length(way)));
    return this.#held.size > 0;
  }
}
