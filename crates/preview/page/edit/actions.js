// The buttons on a prop's card. Delete keeps to a corner of its own, so that it never appears under the pointer.

import { assetMenu, element } from "../panels/dom.js";

/** @import { Child } from "../panels/dom.js" */
/** @import { Layer, Story } from "../types.js" */
/** @import { Editor } from "./editor.js" */

export const TURN_DEGREES = 15;

/** @type {(editor: Editor, id: string) => HTMLElement} */
export const bringBack = (editor, id) =>
  element("button", { onclick: () => editor.make({ ask: "restore", id }) }, "Bring it back");

/** @type {(editor: Editor, story: Story, layers: Layer[]) => Child[]} */
export function actions(editor, { id, layer, fate, editable, deletable, turnable, steps }, layers) {
  const [isPlaced, isEdited] = [fate === "placed", steps.some((step) => step.stage === "edits")];
  /** @type {(label: string, edit: { ask: string, degrees?: number }, more?: Partial<HTMLButtonElement>) => HTMLElement} */
  const button = (label, edit, more = {}) =>
    element("button", { ...more, onclick: () => editor.make({ ...edit, id }) }, label);
  const clear = button("Unpin", { ask: "clear" }, { title: "Give it back to its layer's rules" });
  if (!isPlaced) {
    const undo = fate === "deleted" ? bringBack(editor, id) : button("Clear its edit", { ask: "clear" });
    return [isEdited && element("div", { className: "actions" }, undo)];
  }
  const ownFirst = layers.toSorted((a, b) => Number(b.name === layer) - Number(a.name === layer));
  const asset = steps.find((step) => step.asset)?.asset ?? "";
  const limit = deletable ? "It can only be deleted, with anything that it holds up." : "Cover cannot be edited.";
  return [
    element(
      "div",
      { className: "actions" },
      isEdited ? clear : editable && button("Pin", { ask: "pin" }),
      turnable && button("↺", { ask: "turn", degrees: TURN_DEGREES }, { ariaLabel: "Turn left", title: "Turn (R)" }),
      turnable &&
        button("↻", { ask: "turn", degrees: -TURN_DEGREES }, { ariaLabel: "Turn right", title: "Turn (Shift+R)" }),
      deletable && button("Delete", { ask: "delete" }, { className: "error" }),
    ),
    editable && assetMenu("Swap for", ownFirst, asset, (other) => editor.make({ ask: "swap", id, asset: other })),
    element("p", { className: "note" }, editable ? "Drag it to move it." : limit),
  ];
}
