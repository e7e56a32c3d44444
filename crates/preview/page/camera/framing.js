// Chooses where to look from.

import { UP, add, scale, sphereAround } from "../vector.js";
import { ZOOM, axesOf } from "./camera.js";

/** @import { Layer, Vec3 } from "../types.js" */
/** @import { Viewport } from "../viewport.js" */

/** Turns from the present heading, in the order that they are tried. */
const TURNS = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => (eighths * Math.PI) / 4);
const LEAST_RADIUS = 4;
/** Ground seen at a slant needs this much more room across than up. */
const ROOM_ACROSS = 1.15;
const PITCHES = [-0.55, -0.25, -1.2];
/** Shares of the distance that is wanted. The nearer ones can get under a crown or a roof. */
const NEARNESSES = [1, 0.6, 0.35];
/** Shares of the distance: how far above its subject a line of sight starts, and its radius. */
const [LIFT, CLEARANCE] = [0.05, 0.025];

/**
 * @param {Viewport} viewport
 * @param {Layer[]} layers
 * @returns {[Vec3, number]} a focus and a distance from which those layers are in view
 */
export function home({ world, canvas }, layers = world.overview.layers) {
  const { scenery } = world.overview;
  const dressed = layers.flatMap((layer) => (layer.bounds ? [layer.bounds] : []));
  const boxes = dressed.length > 0 ? dressed : scenery.map(({ low, high }) => [low[0], low[2], high[0], high[2]]);
  if (boxes.length === 0) return [[0, 0, 0], 10];
  const [west, north, east, south] = boxes.reduce((all, box) =>
    all.map((it, at) => (at < 2 ? Math.min : Math.max)(it, box[at])),
  );
  const under = scenery.filter(
    ({ low, high }) => low[0] <= east && high[0] >= west && low[2] <= south && high[2] >= north,
  );
  const height = under.reduce((sum, { low, high }) => sum + (0.8 * low[1] + 0.2 * high[1]) / under.length, 0);
  const radius = Math.max(Math.hypot(east - west, south - north) / 2, LEAST_RADIUS);
  const narrowness = Math.max(ROOM_ACROSS * (canvas.clientHeight / canvas.clientWidth || 1), 1);
  return [[(west + east) / 2, height, (north + south) / 2], ZOOM * radius * narrowness];
}

/** @type {(viewport: Viewport, layers: Layer[]) => void} */
export function frameLayers(viewport, layers) {
  const [focus, distance] = home(viewport, layers);
  viewport.camera.flyTo(viewport.groundUnder(focus, true) ?? focus, distance);
  viewport.redraw();
}

/** @type {(viewport: Viewport, box: { low: Vec3, high: Vec3 }) => void} */
export function frame(viewport, box) {
  const { centre, radius } = sphereAround(box);
  viewport.camera.flyTo(centre, ZOOM * ROOM_ACROSS * Math.max(radius, LEAST_RADIUS));
  viewport.redraw();
}

/**
 * Flies to a point on the ground, from where neither the level nor any prop but the selected one hides it.
 * @param {Viewport} viewport
 * @param {Vec3} point
 * @param {number} farthest
 * @returns {void}
 */
export function approach(viewport, point, farthest) {
  const { camera } = viewport;
  const ways = NEARNESSES.flatMap((share) =>
    PITCHES.flatMap((pitch) => TURNS.map((turn) => ({ yaw: camera.yaw + turn, pitch, distance: share * farthest }))),
  );
  /** @type {(felt: "level" | "others") => (way: (typeof ways)[0]) => boolean} */
  const isClear = (felt) => (way) => {
    const [axes, start, reach] = [axesOf(way.yaw, way.pitch), add(point, UP, LIFT * way.distance), 1.1 * way.distance];
    const back = { right: scale(axes.right, -1), up: axes.up, forward: scale(axes.forward, -1) };
    const radius = CLEARANCE * way.distance;
    // A face has no back, so a beam from inside a crown does not meet it. One of these two is outside.
    return (
      !viewport.cast(start, back, reach, felt, radius) &&
      !viewport.cast(add(start, back.forward, reach), axes, reach, felt, radius)
    );
  };
  viewport.feelAround(point, 1.2 * farthest);
  const { yaw, pitch, distance } = ways.find(isClear("others")) ?? ways.find(isClear("level")) ?? ways[0];
  camera.flyTo(point, distance, { yaw, pitch });
}
