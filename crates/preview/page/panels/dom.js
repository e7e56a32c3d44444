// Builds the page's elements. Words only ever become text nodes, so nobody's name for a thing can become markup.

import { isPropId } from "../ids.js";

/** @import { Diagnostic, Layer } from "../types.js" */
/** @typedef {Node | string | null | undefined | false} Child */

/** @type {(selector: string) => HTMLElement} */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, children);
  return made;
}

/** @type {(parent: Element, children: Child[]) => void} */
export const fill = (parent, children) => parent.replaceChildren(...children.flatMap((child) => child || []));

/** @type {(count: number) => string} */
export const grouped = (count) => count.toLocaleString("en");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {string} text a message, with names between backticks
 * @param {(id: string) => void} [follow] makes links of the props that it names
 * @returns {Child[]}
 */
export function prose(text, follow) {
  return text.split("`").map((run, index) => {
    if (index % 2 === 0) return run;
    const code = element("code", {}, run);
    if (!follow || !isPropId(run)) return code;
    return element("a", { href: "#", onclick: (event) => (event.preventDefault(), follow(run)) }, code);
  });
}

/** @type {(diagnostic: Diagnostic) => HTMLElement} */
export function diagnostic({ severity, message, place, help }) {
  // The span counts bytes.
  /** @type {(start: number, end?: number) => string} */
  const cut = (start, end) => new TextDecoder().decode(new TextEncoder().encode(place?.text).subarray(start, end));
  return element(
    "div",
    { className: `diagnostic ${severity}` },
    element("p", {}, element("strong", {}, `${severity}: `), ...prose(message)),
    place &&
      element(
        "pre",
        {},
        element("small", {}, `${place.file}:${place.line}`),
        cut(0, place.span.start),
        element("mark", {}, cut(place.span.start, place.span.end)),
        cut(place.span.end),
      ),
    help && element("p", { className: "note" }, ...prose(help)),
  );
}

/**
 * Fills `parent` with buttons, of which one is pressed.
 * @template T
 * @param {HTMLElement} parent
 * @param {[T, string][]} options each value with its label
 * @param {(value: T) => void} choose
 * @returns {(value: T) => void} shows which is pressed
 */
export function choices(parent, options, choose) {
  const buttons = options.map(([value, label]) => element("button", { onclick: () => choose(value) }, label));
  fill(parent, buttons);
  return (value) => buttons.forEach((button, index) => (button.ariaPressed = String(options[index][0] === value)));
}

/**
 * @param {string} label
 * @param {[string, string][]} options each value with its words
 * @param {string} value
 * @param {(value: string) => void} choose
 * @returns {HTMLElement}
 */
export function menu(label, options, value, choose) {
  const items = options.map(([own, words]) => element("option", { value: own, selected: own === value }, words));
  const select = element("select", { ariaLabel: label }, ...items);
  // It lets go of the keyboard, so that the next key is a shortcut.
  select.addEventListener("change", () => (select.blur(), choose(select.value)));
  return element("label", { className: "menu" }, label, select);
}

/** @type {(label: string, layers: Layer[], value: string, choose: (asset: string) => void) => HTMLElement} */
export function assetMenu(label, layers, value, choose) {
  const kinds = layers.flatMap((layer) => layer.kinds);
  const options = new Map(kinds.map(({ asset, family }) => [asset, `${family}: ${asset.split("/").at(-1)}`]));
  return menu(label, [...options], value, choose);
}
