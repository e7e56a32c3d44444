// The audit's findings: as a list to step through, and as rings over the view.

import { length, subtract } from "../vector.js";
import { layerOf } from "../ids.js";
import { element, fill, find, grouped, prose } from "./dom.js";

/** @import { Finding, Summary, Vec3 } from "../types.js" */
/** @import { Viewport } from "../viewport.js" */

const MOST_RINGS = 60;
const RING_PIXELS = 11;

/** @type {(ring: HTMLElement, pixel: [number, number]) => HTMLElement} */
function placed(ring, [x, y]) {
  ring.style.translate = `${x}px ${y}px`;
  return ring;
}

export class Findings {
  /** @type {{ finding: Finding, row: HTMLElement, ring: HTMLElement }[]} */
  #entries = [];
  /** @type {{ index: number, pixel: [number, number] }[]} those in the view, nearest first */
  #rings = [];
  #current = -1;
  #marker = element("div", {});

  /** @param {(finding: Finding) => void} visit */
  constructor(visit) {
    this.visit = visit;
    find("#next-finding").addEventListener("click", () => this.step(1));
    find("#previous-finding").addEventListener("click", () => this.step(-1));
  }

  /** @type {(summary: Summary) => void} */
  refresh({ findings, findingCount }) {
    this.#rings = [];
    const last = this.#entries[this.#current]?.finding;
    this.#entries = findings.map((finding, index) => {
      const [className, onclick] = [finding.severity, () => this.#go(index)];
      const row = element(
        "button",
        { className, onclick },
        element("strong", {}, finding.check),
        " ",
        layerOf(finding.id) ?? finding.id,
        element("small", {}, ...prose(finding.message)),
      );
      return { finding, row, ring: element("div", { className }) };
    });
    // When the one in hand has been mended, the next is the one that took its place.
    const same = findings.findIndex(({ id, check }) => id === last?.id && check === last.check);
    this.#current = same >= 0 ? same : Math.max(Math.min(this.#current, findings.length) - 1, -1);
    if (same >= 0) this.#entries[same].row.ariaCurrent = "true";
    fill(
      find("#findings ol"),
      this.#entries.map(({ row }) => element("li", {}, row)),
    );
    find("#findings").hidden = findings.length === 0;
    const listed = findings.length < findingCount ? `the worst ${grouped(findings.length)} of ` : "";
    find("#finding-count").textContent = listed + grouped(findingCount);
  }

  /** @type {(steps: number) => void} */
  step(steps) {
    const count = this.#entries.length;
    if (count > 0) this.#go((Math.max(this.#current, steps < 0 ? 0 : -1) + steps + count) % count);
  }

  /**
   * @param {[number, number]} pixel
   * @returns {boolean} whether a ring is there, whose finding it then goes to
   */
  visitRingAt([x, y]) {
    const ring = this.#rings.find(({ pixel }) => Math.hypot(pixel[0] - x, pixel[1] - y) <= RING_PIXELS);
    if (ring) this.#go(ring.index);
    return Boolean(ring);
  }

  /** @type {(index: number) => void} */
  #go(index) {
    this.#current = index;
    this.#entries.forEach(({ row }, other) => (row.ariaCurrent = String(other === index)));
    this.#entries[index].row.scrollIntoView({ block: "nearest" });
    this.visit(this.#entries[index].finding);
  }

  /**
   * @param {Viewport} viewport
   * @param {Vec3 | null} asked a point that the user has asked about
   * @returns {void}
   */
  showRings(viewport, asked) {
    const { hidden, stage, selected, ceiling } = viewport.choices;
    const rings = this.#entries
      .flatMap(({ finding: { id, at }, ring }, index) => {
        const pixel =
          !stage && at[1] <= ceiling && id !== selected && !hidden.has(layerOf(id) ?? "") && viewport.pixelOf(at);
        return pixel ? { index, ring, pixel, distance: length(subtract(at, viewport.camera.eye)) } : [];
      })
      .sort((a, b) => a.distance - b.distance)
      .slice(0, MOST_RINGS);
    this.#rings = rings;
    const pixel = asked && viewport.pixelOf(asked);
    fill(find("#pins"), [...rings.map((it) => placed(it.ring, it.pixel)), pixel && placed(this.#marker, pixel)]);
  }
}
