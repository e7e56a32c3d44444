// Drags the selected prop. It follows the pointer at once, and strew seats it and its children as fast as it can.

import { add, subtract } from "../vector.js";
import { Gesture } from "./gesture.js";

/** @import { Grip } from "../camera/controls.js" */
/** @import { Story } from "../types.js" */
/** @import { Viewport } from "../viewport.js" */
/** @import { Editor } from "./editor.js" */

/** Millimetres are as fine as a hand can place, and keep the edit's line short. */
const DIGITS = 3;

/**
 * @param {Viewport} viewport
 * @param {Editor} editor
 * @param {Story} story of the selected prop
 * @param {[number, number]} from where the pointer went down
 * @returns {Grip | null} null if the pointer is not on a prop that can be moved
 */
export function carry(viewport, editor, { id, at, editable, fate }, from) {
  const [{ choices, world }, pivot] = [viewport, viewport.world.pivotOf(id)];
  if (!editable || fate !== "placed" || choices.stage || !pivot || viewport.pick(from, true)?.id !== id) return null;
  // A tree that is held by its crown must not jump to the ground behind that.
  const foot = viewport.pixelOf(at) ?? from;
  const [gesture, onProps] = [new Gesture(editor), world.layerOf(id)?.onProps ?? false];
  const show = (/** @type {typeof choices.carried} */ carried) => ((choices.carried = carried), viewport.redraw());
  return {
    move([x, y]) {
      const to = viewport.supportAt([x + foot[0] - from[0], y + foot[1] - from[1]], onProps);
      if (!to) return;
      show(add(to, subtract(pivot, at)));
      gesture.send({ ask: "move", id, to: to.map((metres) => Number(metres.toFixed(DIGITS))) }).then(() => show(null));
    },
    cancel: () => void gesture.takeBack(),
  };
}
