// The canvas. It draws only when something has changed: as much as the machine can keep up with while things move,
// then once in full.

import { Camera, ZOOM } from "./camera/camera.js";
import { DOWNWARD, Lens } from "./camera/lens.js";
import { Frame } from "./draw/frame.js";
import { PROBE_SIDE } from "./draw/probe.js";
import { Renderer } from "./draw/renderer.js";
import { cascades } from "./draw/shadows.js";
import { UP, add, clamp, length, subtract } from "./vector.js";
import { World } from "./world/world.js";

/** @import { Axes } from "./camera/lens.js" */
/** @import { Felt } from "./draw/renderer.js" */
/** @import { Vec3 } from "./types.js" */
/** @import { Choices, Shown } from "./world/world.js" */

const MOST_TRIANGLES = 5e6;
/** The least share of those that a frame in motion gets, and how many times more one at rest gets. */
const LEAST_EFFORT = 0.006;
const EFFORT_AT_REST = 30;
/** Below this share, a frame in motion also has fewer pixels, coarser heightmaps and no shadows. */
const COARSE_EFFORT = 0.04;
const FRAME_MS = 30;
const REST_MS = 150;
const REPLAN_MS = 250;
/** While pieces stream in, each frame is followed by a pause this many times as long. */
const STREAMING_PAUSE = 5;
/** A search for a clear view casts many beams, so it looks at only the largest props. */
const MOST_FELT_TRIANGLES = 2e5;
const BEAM_RADIUS = 0.03;

export class Viewport {
  camera = new Camera();
  /** @type {(seconds: number) => boolean} moves the camera before a frame, and says whether it did */
  steer = () => false;
  /** @type {(shown: Shown, isAtRest: boolean) => void} */
  onDrawn = () => {};
  #frame = new Frame();
  #lens = this.camera.lens(1);
  #effort = 0.2;
  #isStale = true;
  #isRunning = false;
  #times = { tick: 0, frame: 0, change: 0, plan: -Infinity };

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {WebGL2RenderingContext} gl
   * @param {Choices} choices
   */
  constructor(canvas, gl, choices) {
    this.canvas = canvas;
    this.choices = choices;
    this.world = new World(gl, () => this.#takeArrival());
    this.renderer = new Renderer(gl, this.#frame);
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  /** @returns {void} */
  redraw() {
    this.#isStale = true;
    this.canvas.ariaBusy = "true";
    if (this.#isRunning) return;
    this.#isRunning = true;
    this.#times.tick = performance.now();
    requestAnimationFrame(() => this.#tick(false));
  }

  /** @returns {void} for a change in what is wanted, rather than in where it is seen from */
  replan() {
    this.#times.plan = -Infinity;
    this.redraw();
  }

  /** @returns {void} draws seldom while pieces stream in, since slow frames would hold them up */
  #takeArrival() {
    const { tick, frame } = this.#times;
    const isDue = !this.#isRunning && performance.now() - tick > STREAMING_PAUSE * frame;
    if (isDue || !this.world.store.isBusy) this.redraw();
  }

  /** @type {(hasJustDrawn: boolean) => void} */
  #tick(hasJustDrawn) {
    const [now, times] = [performance.now(), this.#times];
    const elapsed = now - times.tick;
    times.tick = now;
    if (hasJustDrawn) {
      times.frame = elapsed;
      this.#effort = clamp(this.#effort * clamp(FRAME_MS / elapsed, 0.1, 1.1), LEAST_EFFORT, 1);
    }
    const isChanged = [this.steer(elapsed / 1000), this.camera.advance(), this.#isStale].includes(true);
    const isAtRest = !isChanged && now - times.change > REST_MS;
    this.#isStale = false;
    if (isChanged) times.change = now;
    if (isChanged || (isAtRest && !this.world.store.isBusy)) this.#draw(isAtRest);
    this.#isRunning = !isAtRest || this.#isStale;
    if (this.#isRunning) requestAnimationFrame(() => this.#tick(isChanged));
    else this.canvas.ariaBusy = String(this.world.store.isBusy);
  }

  /** @type {(isAtRest: boolean) => void} */
  #draw(isAtRest) {
    const { camera, canvas, choices, world } = this;
    const [width, height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    const isCoarse = !isAtRest && this.#effort < COARSE_EFFORT;
    const pixelScale = isCoarse ? 0.5 : Math.min(devicePixelRatio, 2);
    const size = [width, height].map((side) => Math.ceil(side * pixelScale));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    if (isAtRest || this.#times.tick - this.#times.plan > REPLAN_MS) {
      // A frame for a piece that has arrived must not call off the finer ones that are on their way.
      world.plan(camera.eye, choices, isCoarse && length(subtract(camera.eye, this.#frame.eye)) > 0);
      this.#times.plan = this.#times.tick;
    }
    const [shown, lens, boxes] = [world.shown(), camera.lens(width / height), cascades(camera)];
    const triangles = MOST_TRIANGLES * Math.min(this.#effort * (isAtRest ? EFFORT_AT_REST : 1), 1);
    const focalLength = (ZOOM * height) / 2;
    this.#frame.compose(
      shown,
      { eye: camera.eye, lens, focalLength, nearShadows: boxes[0].lens, triangles, isCrowded: world.isPartial },
      choices,
    );
    const paleness = choices.stage || choices.palette.colouring !== "material" ? 0.8 : 0;
    this.#lens = lens;
    this.renderer.ceiling = choices.ceiling;
    this.renderer.draw({
      lens,
      cascades: isCoarse ? [] : boxes,
      visibility: 1500 + 14 * camera.distance,
      paleness,
      pixelScale,
    });
    this.onDrawn(shown, isAtRest);
  }

  /**
   * @param {Vec3} point
   * @param {boolean} [isBoundless] whether it may be beyond the edge of the view
   * @returns {[number, number] | null} its pixel in the last frame, if it is in view
   */
  pixelOf(point, isBoundless = false) {
    const clip = this.#lens.project(subtract(point, this.#frame.eye), isBoundless);
    return clip && [((1 + clip[0]) * this.canvas.clientWidth) / 2, ((1 - clip[1]) * this.canvas.clientHeight) / 2];
  }

  /**
   * @param {[number, number]} pixel
   * @param {boolean} withProps
   * @returns {{ at: Vec3, id: string | null } | null} with no id for the level, and null for the sky
   */
  pick(pixel, withProps) {
    return this.#feel(pixel, withProps ? "all" : "level");
  }

  /** @type {(pixel: [number, number], onProps: boolean) => Vec3 | null} what the selected prop, or a new one, would rest on */
  supportAt(pixel, onProps) {
    return this.#feel(pixel, onProps ? "others" : "level")?.at ?? null;
  }

  /** @type {(pixel: [number, number], felt: Felt) => { at: Vec3, id: string | null } | null} */
  #feel([x, y], felt) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const lens = this.#lens.narrowed(
      [(2 * x) / width - 1, 1 - (2 * y) / height],
      [width / PROBE_SIDE, height / PROBE_SIDE],
    );
    return this.renderer.feel(lens, felt);
  }

  /**
   * @param {[number, number]} pixel
   * @returns {Vec3 | null}
   */
  groundAt(pixel) {
    return this.pick(pixel, false)?.at ?? null;
  }

  /**
   * @param {Vec3} point
   * @param {boolean} [isFromTheSky] whether what is above the point counts too
   * @returns {Vec3 | null} the highest of the level under it
   */
  groundUnder(point, isFromTheSky = false) {
    const [low, high] = this.world.heights;
    /** @type {Vec3} */
    const top = [point[0], isFromTheSky ? high + 1 : point[1], point[2]];
    return this.cast(top, DOWNWARD, Math.max(top[1] - low, 0) + 1);
  }

  /**
   * @param {Vec3} start
   * @param {Axes} axes
   * @param {number} reach
   * @param {Felt} [felt]
   * @param {number} [radius]
   * @returns {Vec3 | null} where a beam along `axes.forward` meets something
   */
  cast(start, axes, reach, felt = "level", radius = BEAM_RADIUS) {
    const centre = subtract(add(start, axes.forward, reach / 2), this.#frame.eye);
    return this.renderer.feel(Lens.parallel(axes, centre, radius, reach / 2), felt)?.at ?? null;
  }

  /**
   * Until the next frame, lets `cast` meet the props round a point, where it would meet only those in view.
   * @type {(point: Vec3, radius: number) => void}
   */
  feelAround(point, radius) {
    const lens = Lens.parallel(DOWNWARD, [0, 0, 0], radius, radius);
    const sight = { eye: add(point, UP, radius), lens, nearShadows: lens, focalLength: this.canvas.clientHeight };
    this.#frame.compose(
      this.world.shown(),
      { ...sight, triangles: MOST_FELT_TRIANGLES, isCrowded: true },
      this.choices,
    );
    this.renderer.ceiling = this.choices.ceiling;
    this.renderer.upload();
    this.redraw();
  }
}
