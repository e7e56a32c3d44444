// The card that tells a prop's story, or why a place is empty, and that pins and deletes.

import { approach } from "../camera/framing.js";
import { isPropId, layerOf } from "../ids.js";
import { ask } from "../server.js";
import { clamp } from "../vector.js";
import { diagnostic, element, fill, find, prose } from "./dom.js";

/** @import { Diagnostic, Finding, LayerAnswer, PlaceAnswer, Step, Story, Vec3 } from "../types.js" */
/** @import { Viewport } from "../viewport.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {{ ask: string, id?: string, near?: Vec3, at?: Vec3, text?: string }} Question */

/** How far from a place the camera stops. */
const PLACE_DISTANCE = 10;

export class Inspector {
  /** @type {Vec3 | null} the point to ring, when there is no prop to light up */
  marked = null;
  /** @type {Question | null} */
  #question = null;
  /** @type {Child[]} what stays under the answer when it is asked again */
  #footnotes = [];
  #card = find("#inspector");

  /**
   * @param {Viewport} viewport
   * @param {(at: Vec3, id: string) => void} reveal called before it goes somewhere
   */
  constructor(viewport, reveal) {
    this.reveal = reveal;
    this.viewport = viewport;
  }

  /** @type {(picked: { at: Vec3, id: string | null } | null) => void} */
  point(picked) {
    if (!picked) return this.close();
    this.#open(picked.id ? { ask: "prop", id: picked.id, near: picked.at } : { ask: "place", at: picked.at }, false);
  }

  /** @type {(text: string) => void} takes a prop's id or a place, as `strew why` does */
  goTo(text) {
    this.#open(isPropId(text) ? { ask: "prop", id: text } : { ask: "typed-place", text }, true);
  }

  /** @type {(finding: Finding) => void} */
  visit({ id, check, severity, at, message, mend }) {
    this.#approach(at, id);
    if (isPropId(id)) return this.point({ id, at });
    const words = [element("strong", {}, check), " ", ...prose(`${message}; ${mend}`)];
    this.#open({ ask: "place", at }, false, [element("p", { className: `finding ${severity}` }, ...words)]);
  }

  /** @returns {void} */
  close() {
    this.#question = null;
    this.#card.hidden = true;
    this.#card.ariaBusy = "false";
    this.#mark(null, null);
  }

  /** @returns {void} after each good build */
  refresh() {
    if (this.#question) this.#answer({ ...this.#question }, false);
  }

  /** @type {(question: Question, isFar: boolean, footnotes?: Child[]) => void} */
  #open(question, isFar, footnotes = []) {
    this.#footnotes = footnotes;
    this.#mark(question.id ?? null, question.at ?? null);
    this.#show([element("p", { className: "note" }, "Asking…")]);
    this.#answer(question, isFar);
  }

  /** @type {(id: string | null, at: Vec3 | null) => void} */
  #mark(id, at) {
    this.viewport.choices.selected = id;
    this.marked = at;
    this.viewport.redraw();
  }

  /** @type {(at: Vec3, id: string) => void} */
  #approach(at, id) {
    const layer = this.viewport.world.overview.layers.find((layer) => layer.id === layerOf(id));
    this.reveal(at, id);
    approach(this.viewport, at, layer ? clamp(6 * layer.reach, 1.5, 60) : PLACE_DISTANCE);
  }

  /** @type {(question: Question, isFar: boolean) => Promise<void>} */
  async #answer(question, isFar) {
    this.#question = question;
    this.#card.ariaBusy = "true";
    /** @type {{ answer?: Story | PlaceAnswer, mistakes?: Diagnostic[] }} */
    const { answer, mistakes = [] } = await ask(question);
    if (this.#question !== question) return;
    this.#card.ariaBusy = "false";
    if (!answer) return this.#show(mistakes.map(diagnostic));
    if ("steps" in answer) {
      question.near = answer.at;
      this.#mark(answer.id, answer.fate === "placed" ? null : answer.at);
      this.#show(this.#story(answer));
      if (isFar) this.#approach(answer.at, answer.id);
    } else {
      const [x, z] = answer.at;
      const tried = answer.layers.flatMap((layer) => layer.trials.flatMap((trial) => trial.height ?? []));
      const y =
        answer.height ??
        tried.at(0) ??
        this.viewport.groundUnder([x, 0, z], true)?.[1] ??
        this.viewport.camera.focus[1];
      this.#mark(null, [x, y, z]);
      const values = (answer.fields ?? []).map(({ name, value }) => `${name} ${value?.toFixed(2) ?? "–"}`).join(" · ");
      const fields = values !== "" && element("p", { className: "note" }, `Fields: ${values}`);
      this.#show([element("h2", {}, "Why is nothing here?"), ...this.#footnotes, fields, ...this.#place(answer)]);
      if (isFar) this.#approach([x, y, z], "");
    }
  }

  /** @type {(children: Child[]) => void} */
  #show(children) {
    const close = element("button", { className: "close", ariaLabel: "Close", onclick: () => this.close() }, "×");
    fill(this.#card, [close, ...children]);
    this.#card.hidden = false;
  }

  /** @type {(text: string) => Child[]} */
  #prose(text) {
    return prose(text, (id) => this.goTo(id));
  }

  /** @type {(story: Story) => Child[]} */
  #story({ id, layer, family, fate, editable, deletable, steps }) {
    const [isPlaced, isEdited] = [fate === "placed", steps.some((step) => step.stage === "edits")];
    const actions = element("div", { className: "actions" });
    /** @type {(change: string, label: string, className?: string) => HTMLElement} */
    const action = (change, label, className = "") =>
      element("button", { className, onclick: () => this.#edit({ ask: change, id }, actions) }, label);
    const limit = deletable ? "It can only be deleted, with anything that it holds up." : "Cover cannot be edited.";
    fill(actions, [
      isPlaced && editable && !isEdited && action("pin", "Pin"),
      isPlaced && deletable && action("delete", "Delete", "error"),
      isEdited && action("clear", "Undo the edit"),
      !editable && element("p", { className: "note" }, limit),
    ]);
    // The id of a group looks like a prop's, but has no story.
    const said = (/** @type {Step} */ step) => (step.stage === "features" ? prose(step.says) : this.#prose(step.says));
    const rows = steps.flatMap((step) => [element("dt", {}, step.stage), element("dd", {}, ...said(step))]);
    const title = element("h2", {}, family, " ", element("small", {}, `in ${layer} · ${fate}`));
    return [
      element("header", {}, title, element("code", { className: "id" }, id)),
      actions,
      element("dl", {}, ...rows),
    ];
  }

  /**
   * The rebuild that follows an edit asks for the story again.
   * @type {(question: Question, actions: HTMLElement) => Promise<void>}
   */
  async #edit(question, actions) {
    const buttons = [...actions.querySelectorAll("button")];
    buttons.forEach((button) => (button.disabled = true));
    const { mistakes } = await ask(question);
    if (!mistakes) return;
    buttons.forEach((button) => (button.disabled = false));
    fill(actions, [...buttons, ...mistakes.map(diagnostic)]);
  }

  /** @type {(answer: PlaceAnswer) => Child[]} */
  #place({ layers }) {
    /** @type {(answer: LayerAnswer) => string} */
    const gist = ({ trials }) =>
      trials.every((it) => it.refusal)
        ? [...new Set(trials.map((it) => it.refusal?.rule))].join(", ")
        : "could go here";
    const isElsewhere = (/** @type {LayerAnswer} */ answer) => /^(wrong-ground|outside-region)$/.test(gist(answer));
    const sorted = layers.toSorted((a, b) => Number(isElsewhere(a)) - Number(isElsewhere(b)));
    return sorted.map((answer, index) => {
      const { layer, trials, nearest } = answer;
      const said = trials.map(({ part, says }) =>
        element("p", {}, ...this.#prose(trials.length > 1 ? `${part}: ${says}` : says)),
      );
      const near = nearest.map(({ id, distance, fate }) =>
        element("p", { className: "note" }, ...this.#prose(`${distance.toFixed(2)} m away, \`${id}\`: ${fate}`)),
      );
      const summary = element("summary", {}, layer, element("small", {}, gist(answer)));
      return element("details", { open: index === 0 }, summary, ...said, ...near);
    });
  }
}
