// The card: asks about what was clicked, keeps the answer up to date, and goes to what it names.

import { approach } from "../camera/framing.js";
import { actions, bringBack } from "../edit/actions.js";
import { isPropId } from "../ids.js";
import { ask } from "../server.js";
import { clamp } from "../vector.js";
import { aboutPlace, aboutProp, finding } from "./answers.js";
import { diagnostic, element, fill, find } from "./dom.js";

/** @import { Editor } from "../edit/editor.js" */
/** @import { Diagnostic, Finding, PlaceAnswer, Story, Vec3 } from "../types.js" */
/** @import { Viewport } from "../viewport.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {{ ask: string, id?: string, near?: Vec3, at?: Vec3, text?: string }} Question */

/** How far from a place the camera stops. */
const PLACE_DISTANCE = 10;

export class Inspector {
  /** @type {Vec3 | null} the point to ring, when there is no prop to light up */
  marked = null;
  /** @type {Story | null} of the prop on the card */
  story = null;
  /** @type {Question | null} */
  #question = null;
  /** @type {Child[]} what stays under the answer when it is asked again */
  #footnotes = [];
  #card = find("#inspector");

  /**
   * @param {Viewport} viewport
   * @param {Editor} editor
   * @param {(at: Vec3, id: string) => void} reveal called before it goes somewhere
   */
  constructor(viewport, editor, reveal) {
    this.editor = editor;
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
  visit(found) {
    const { id, at } = found;
    if (isPropId(id)) this.point({ id, at });
    else this.#open({ ask: "place", at }, false, [finding(found, (other) => this.goTo(other))]);
    this.#approach(at, id);
  }

  /** @returns {void} */
  close() {
    this.#question = this.story = null;
    this.#card.hidden = true;
    this.#card.ariaBusy = "false";
    this.#mark(null, null);
  }

  /** @returns {void} after each good build */
  refresh() {
    if (this.#question) this.#answer({ ...this.#question }, false, true);
  }

  /** @type {(question: Question, isFar: boolean, footnotes?: Child[]) => void} */
  #open(question, isFar, footnotes = []) {
    this.#footnotes = footnotes;
    this.story = null;
    this.#mark(question.id ?? null, question.at ?? null);
    this.say([element("p", { className: "note" }, "Asking…")]);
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
    const layer = this.viewport.world.layerOf(id);
    this.reveal(at, id);
    approach(this.viewport, at, layer ? clamp(6 * layer.reach, 1.5, 60) : PLACE_DISTANCE);
  }

  /** @type {(question: Question, isFar: boolean, isAgain?: boolean) => Promise<void>} */
  async #answer(question, isFar, isAgain = false) {
    this.#question = question;
    this.#card.ariaBusy = "true";
    /** @type {{ answer?: Story | PlaceAnswer, mistakes?: Diagnostic[] }} */
    const { answer, mistakes = [] } = await ask(question);
    if (this.#question !== question) return;
    this.#card.ariaBusy = "false";
    // A prop that was added by hand has no story once it is gone.
    if (!answer) return isAgain ? this.close() : this.say(mistakes.map(diagnostic));
    const follow = (/** @type {string} */ id) => this.goTo(id);
    if ("steps" in answer) {
      question.near = answer.at;
      this.#mark(answer.id, answer.fate === "placed" ? null : answer.at);
      this.story = answer;
      this.say(aboutProp(answer, actions(this.editor, answer, this.viewport.world.overview.layers), follow));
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
      const { deleted } = answer.opening;
      const offer = deleted && element("p", {}, bringBack(this.editor, deleted));
      this.say(aboutPlace(answer, [...this.#footnotes, offer], follow));
      if (isFar) this.#approach([x, y, z], "");
    }
  }

  /** @type {(children: Child[]) => void} */
  say(children) {
    const close = element("button", { className: "close", ariaLabel: "Close", onclick: () => this.close() }, "×");
    fill(this.#card, [close, ...children]);
    this.#card.hidden = false;
  }
}
