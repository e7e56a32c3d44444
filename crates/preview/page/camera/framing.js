// Chooses where to look from.

import { UP, add, scale } from "../vector.js";
import { ZOOM, axesOf } from "./camera.js";

/** @import { Vec3 } from "../types.js" */
/** @import { Viewport } from "../viewport.js" */

/** Turns from the present heading, in the order that they are tried. */
const TURNS = [0, Math.PI / 2, -Math.PI / 2, Math.PI];
const LEAST_RADIUS = 4;
/** Ground seen at a slant needs this much more room across than up. */
const ROOM_ACROSS = 1.15;
const PITCHES = [-0.55, -1.2, -0.2];

/**
 * @param {Viewport} viewport
 * @returns {[Vec3, number]} a focus and a distance from which every layer is in view
 */
export function home({ world, canvas }) {
  const { layers, scenery } = world.overview;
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

/**
 * Flies to a point on the ground, from a side where the level does not hide it.
 * @param {Viewport} viewport
 * @param {Vec3} point
 * @param {number} distance
 * @returns {void}
 */
export function approach(viewport, point, distance) {
  const { camera } = viewport;
  const ways = PITCHES.flatMap((pitch) => TURNS.map((turn) => ({ yaw: camera.yaw + turn, pitch })));
  const clear = ways.find(({ yaw, pitch }) => {
    const { right, up, forward } = axesOf(yaw, pitch);
    const back = { right: scale(right, -1), up, forward: scale(forward, -1) };
    return !viewport.cast(add(point, UP, distance / 20), back, 1.1 * distance);
  });
  camera.flyTo(point, distance, clear);
  viewport.redraw();
}
