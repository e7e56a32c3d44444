// What the card says of a prop and of a bare place: one sentence first, and the stages or the layers below it.

import { element, prose } from "./dom.js";
import { stageName } from "./settings.js";

/** @import { Finding, Opening, PlaceAnswer, Step, Story } from "../types.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {(id: string) => void} Follow */

/** @type {(opening: Opening) => Child[]} */
const opening = ({ says, line }) => [
  element("p", { className: "opening" }, ...prose(says)),
  line && element("pre", {}, element("small", {}, `${line.file}:${line.line}`), line.text.trim()),
];

/** @type {(finding: Finding, follow: Follow) => HTMLElement} */
export function finding({ check, severity, message, mend }, follow) {
  return element(
    "div",
    { className: `finding ${severity}` },
    element("p", {}, element("strong", {}, check), " ", ...prose(message, follow)),
    element("p", { className: "mend" }, element("b", {}, "To mend it: "), ...prose(mend)),
  );
}

/** @type {(story: Story, actions: Child[], follow: Follow) => Child[]} */
export function aboutProp(story, actions, follow) {
  const { id, layer, family, fate, steps, findings } = story;
  // The id of a group looks like a prop's, but has no story.
  const said = (/** @type {Step} */ step) => prose(step.says, step.stage === "features" ? undefined : follow);
  const rows = steps.flatMap((step) => [element("dt", {}, stageName(step.stage)), element("dd", {}, ...said(step))]);
  return [
    element("h2", {}, family, " ", element("small", {}, `in ${layer} · ${fate}`)),
    ...opening(story.opening),
    ...findings.map((it) => finding(it, follow)),
    ...actions,
    element("dl", {}, ...rows),
    element("p", {}, element("code", { className: "id" }, id)),
  ];
}

/** @type {(answer: PlaceAnswer, extras: Child[], follow: Follow) => Child[]} */
export function aboutPlace(answer, extras, follow) {
  const values = (answer.fields ?? []).map(({ name, value }) => `${name} ${value?.toFixed(2) ?? "–"}`).join(" · ");
  const layers = answer.opening.layers.map(({ layer, gist }) => {
    const { trials = [], nearest = [] } = answer.layers.find((it) => it.layer === layer) ?? {};
    const said = trials.map(({ part, says }) =>
      element("p", {}, ...prose(trials.length > 1 ? `${part}: ${says}` : says, follow)),
    );
    const near = nearest.map(({ id, distance, fate }) =>
      element("p", { className: "note" }, ...prose(`${distance.toFixed(2)} m away, \`${id}\`: ${fate}`, follow)),
    );
    return element("details", {}, element("summary", {}, layer, element("small", {}, gist)), ...said, ...near);
  });
  return [
    element("h2", {}, "Why is nothing here?"),
    ...opening(answer.opening),
    ...extras,
    values !== "" && element("p", { className: "note" }, `Fields: ${values}`),
    ...layers,
  ];
}
