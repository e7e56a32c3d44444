// What colour stands for what. Colours are linear, as the shaders take them.

/** @import { Kind, Layer, Vec3 } from "../types.js" */
/** @typedef {"material" | "family" | "species" | "group" | "gap"} Colouring */
/** @typedef {{ colouring: Colouring, legend: Map<string, Vec3> }} Palette */

/** @type {(hex: number) => Vec3} */
function linear(hex) {
  const [red, green, blue] = [16, 8, 0].map((shift) => (((hex >> shift) & 255) / 255) ** 2.2);
  return [red, green, blue];
}

/** @type {(colour: Vec3) => string} */
export const css = (colour) => `rgb(${colour.map((value) => Math.round(255 * value ** (1 / 2.2))).join(" ")})`;

const NONE = linear(0x8d9290);
const DISTINCT = [
  0xe6552e, 0x2f7de1, 0xf2c12e, 0x2aa866, 0xb052d9, 0x25c2d1, 0xf07cb5, 0x8a5a2b, 0xa6d93b, 0x3d3fb0, 0x9c1f4b,
  0xffa56b,
].map(linear);

/** @type {(number: number) => Vec3} a strong colour, far in hue from those of the numbers beside it */
function hue(number) {
  const [red, green, blue] = [0, 1, 2].map((third) => 0.55 + 0.4 * Math.cos(number * 2.399963 + third * 2.094395));
  return [red ** 2.2, green ** 2.2, blue ** 2.2];
}

/** @type {[number, string, Vec3][]} the greatest gap of each band, in metres */
const GAPS = [
  [-0.1, "sunk over 10 cm", linear(0x3d3fb0)],
  [-0.03, "sunk 3 to 10 cm", linear(0x2f7de1)],
  [-0.005, "sunk 0.5 to 3 cm", linear(0x25c2d1)],
  [0.002, "touching", linear(0x2aa866)],
  [0.01, "floats 0.2 to 1 cm", linear(0xf2c12e)],
  [Infinity, "floats over 1 cm", linear(0xe02f2a)],
];

/**
 * @param {Colouring} colouring
 * @param {Layer[]} layers
 * @returns {Palette}
 */
export function paletteFor(colouring, layers) {
  /** @type {Map<string, Vec3>} */
  const legend = new Map();
  if (colouring === "family" || colouring === "species") {
    const names = new Set(layers.flatMap((layer) => layer.kinds.map((kind) => kind[colouring])));
    for (const name of names) legend.set(name, DISTINCT[legend.size] ?? hue(legend.size));
  } else if (colouring === "gap") {
    for (const [, words, colour] of GAPS) legend.set(words, colour);
    legend.set("piled, or not yet placed", NONE);
  } else if (colouring === "group") {
    legend.set("a patch, pile or stand", DISTINCT[0]).set("another", DISTINCT[1]).set("in no group", NONE);
  }
  return { colouring, legend };
}

/**
 * @param {Palette} palette
 * @param {Kind} kind
 * @param {number} group
 * @param {number} gap
 * @returns {Vec3}
 */
export function tint({ colouring, legend }, kind, group, gap) {
  if (colouring === "family" || colouring === "species") return legend.get(kind[colouring]) ?? NONE;
  if (colouring === "group") return group ? hue(group) : NONE;
  return GAPS.find(([most]) => gap <= most)?.[2] ?? NONE;
}

/** @type {Record<string, number | undefined>} the commonest fates, which must not be mistaken for each other */
const FATES = {
  passed: 0x1faa59,
  "not-needed": 0xffffff,
  spacing: 0xf2c12e,
  overlap: 0xe6552e,
  occupied: 0x25c2d1,
  "off-edge": 0xf07cb5,
  "under-cover": 0xb052d9,
  "inside-solid": 0xd92626,
  "wrong-ground": 0x55595c,
  slope: 0xff8c1a,
  unstable: 0x2f7de1,
  uneven: 0x8a5a2b,
  obstructed: 0x9c1f4b,
  "too-deep": 0x3d3fb0,
  "outside-band": 0x8fb8ed,
};

/** @type {(fate: string) => Vec3} */
export function fateColour(fate) {
  const known = FATES[fate];
  return known ? linear(known) : hue([...fate].reduce((sum, letter) => sum + letter.charCodeAt(0), 0));
}
