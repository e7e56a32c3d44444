// The verdict on the last build, its warnings, and any mistakes over the view.

import { counted, diagnostic, element, fill, find } from "./dom.js";

/** @import { Diagnostic, News } from "../types.js" */

/** @type {(tone: string, word: string, rest: string) => void} */
function verdict(tone, word, rest) {
  fill(find("#verdict"), [element("strong", { className: tone }, word), rest && ` · ${rest}`]);
}

/**
 * @param {string} heading
 * @param {string} note
 * @param {Diagnostic[]} mistakes
 * @returns {void}
 */
export function showTrouble(heading, note, mistakes) {
  const title = element("h2", {}, heading, " ", element("small", {}, note));
  fill(find("#mistakes"), [title, ...mistakes.map(diagnostic)]);
  find("#mistakes").hidden = false;
}

/**
 * @param {News | null} news null when strew is not running
 * @returns {void}
 */
export function showStatus(news) {
  if (!news) return verdict("warning", "Not connected", "waiting for strew watch --serve");
  const { title, isBuilding, build, mistakes = [] } = news;
  document.title = `${title} · strew`;
  find("#title").textContent = title;
  if (isBuilding) return verdict("warning", "Building…", "");
  find("#mistakes").hidden = true;
  const isError = (/** @type {Diagnostic} */ note) => Number(note.severity === "error");
  const notes = (build?.summary.diagnostics ?? []).toSorted((a, b) => isError(b) - isError(a));
  fill(find("#notes"), notes.map(diagnostic));
  find("#notes").hidden = notes.length === 0;
  if (mistakes.length > 0) {
    verdict("error", "Could not build", "");
    showTrouble("Could not build", build ? "The view is of the last good build." : "", mistakes);
  } else if (build) {
    const { ok, elapsed, faults, warnings } = build.summary;
    const props = build.overview.layers.flatMap((layer) => layer.tiles).reduce((sum, tile) => sum + tile.count, 0);
    const [tone, word] = !ok
      ? ["error", "Faulty"]
      : warnings
        ? ["warning", "Passed, with warnings"]
        : ["clean", "Clean"];
    const tallies = [faults && counted(faults, "fault"), warnings && counted(warnings, "warning")].filter(Boolean);
    verdict(tone, word, [...tallies, `${counted(props, "prop")} in ${elapsed} ms`].join(" · "));
  }
}
