// What colour stands for what. Colours are linear, as the shaders take them.

import { distinctColours } from "./distinct.js";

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
const DISTINCT = distinctColours([0xe6552e, 0x2f7de1, 0xf2c12e, 0x2aa866].map(linear));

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
    for (const name of names) legend.set(name, DISTINCT(legend.size));
  } else if (colouring === "gap") {
    for (const [, words, colour] of GAPS) legend.set(words, colour);
    legend.set("piled, or not yet placed", NONE);
  } else if (colouring === "group") {
    legend.set("a patch, pile or stand", DISTINCT(0)).set("another", DISTINCT(1)).set("in no group", NONE);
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

/** The commonest fates come first, so that theirs are the colours that differ most. Others join as they are met. */
const FATES = ["passed", "not-needed", "spacing", "overlap", "wrong-ground", "occupied", "under-cover", "off-edge"];
const FATE_COLOURS = distinctColours([0x1faa59, 0xffffff, 0xf2c12e, 0xe6552e, 0x55595c, 0x25c2d1].map(linear));

/** @type {(fate: string) => Vec3} */
export function fateColour(fate) {
  if (!FATES.includes(fate)) FATES.push(fate);
  return FATE_COLOURS(FATES.indexOf(fate));
}
