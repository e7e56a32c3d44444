// The search field: a prop's id, a place, or the name of a layer, a family or a node of the level.

import { frame, frameLayers } from "./camera/framing.js";
import { isPropId } from "./ids.js";
import { diagnostic, element } from "./panels/dom.js";
import { ask } from "./server.js";

/** @import { Inspector } from "./panels/inspector.js" */
/** @import { Diagnostic, Layer, Vec3 } from "./types.js" */
/** @import { Viewport } from "./viewport.js" */

/** Begins as X,Z does. */
const PLACE = /^[[(\s]*[-+]?[\d.][^,]*,/;

/**
 * @param {string} text
 * @param {Viewport} viewport
 * @param {Inspector} inspector
 * @param {(layer: Layer) => void} onLayer
 * @returns {Promise<void>}
 */
export async function search(text, viewport, inspector, onLayer) {
  if (isPropId(text) || PLACE.test(text)) return inspector.goTo(text);
  const { layers } = viewport.world.overview;
  const isIt = (/** @type {string} */ name) => name.toLowerCase() === text.replace(/^layer:/i, "").toLowerCase();
  const named = layers.filter(({ name }) => isIt(name));
  const found = named.length > 0 ? named : layers.filter(({ kinds }) => kinds.some(({ family }) => isIt(family)));
  inspector.close();
  if (found.length > 0) {
    found.forEach(onLayer);
    if (found.some(({ bounds }) => bounds)) return frameLayers(viewport, found);
    return inspector.say([element("p", {}, `${text} has no props.`)]);
  }
  /** @type {{ answer?: [Vec3, Vec3], mistakes?: Diagnostic[] }} */
  const { answer, mistakes = [] } = await ask({ ask: "name", text });
  if (answer) frame(viewport, { low: answer[0], high: answer[1] });
  else inspector.say(mistakes.map(diagnostic));
}
