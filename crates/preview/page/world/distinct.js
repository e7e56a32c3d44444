// Colours that are easy to tell apart, by Glasbey's method: each is the farthest from all those before it.

import { dot, length, subtract } from "../vector.js";

/** @import { Vec3 } from "../types.js" */

/** Levels of each channel that are tried. */
const LEVELS = 9;
/** Darker colours are lost in shadow, and lighter ones on the paled ground. */
const [DARKEST, LIGHTEST] = [0.3, 0.93];

/** @type {(colour: Vec3) => Vec3} from linear sRGB to Oklab, in which distance is about what the eye sees */
function oklab(colour) {
  /** @type {Vec3} */
  const cones = [
    Math.cbrt(dot(colour, [0.4122, 0.5363, 0.0514])),
    Math.cbrt(dot(colour, [0.2119, 0.6807, 0.1074])),
    Math.cbrt(dot(colour, [0.0883, 0.2817, 0.63])),
  ];
  return [
    dot(cones, [0.2105, 0.7936, -0.0041]),
    dot(cones, [1.978, -2.4286, 0.4506]),
    dot(cones, [0.0259, 0.7828, -0.8087]),
  ];
}

/** @type {(first: Vec3[]) => (index: number) => Vec3} an endless list of linear colours that begins with `first` */
export function distinctColours(first) {
  const level = (/** @type {number} */ digits) => ((Math.floor(digits) % LEVELS) / (LEVELS - 1)) ** 2.2;
  const candidates = Array.from({ length: LEVELS ** 3 }, (_, index) => {
    /** @type {Vec3} */
    const colour = [level(index), level(index / LEVELS), level(index / LEVELS ** 2)];
    return { colour, seen: oklab(colour), room: Infinity };
  }).filter(({ seen }) => seen[0] > DARKEST && seen[0] < LIGHTEST);
  /** @type {Vec3[]} */
  const taken = [];
  return (index) => {
    while (taken.length <= index) {
      const colour = first[taken.length] ?? candidates.reduce((best, it) => (it.room > best.room ? it : best)).colour;
      const seen = oklab(colour);
      candidates.forEach((it) => (it.room = Math.min(it.room, length(subtract(it.seen, seen)))));
      taken.push(colour);
    }
    return taken[index];
  };
}
