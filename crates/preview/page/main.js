// Joins the view, its controls and the panels, and follows the builds.

import { Controls, isTaken } from "./camera/controls.js";
import { home } from "./camera/framing.js";
import { TURN_DEGREES } from "./edit/actions.js";
import { carry } from "./edit/carry.js";
import { Editor } from "./edit/editor.js";
import { Tools } from "./edit/tools.js";
import { choices, find } from "./panels/dom.js";
import { EditList } from "./panels/edit-list.js";
import { Findings } from "./panels/findings.js";
import { Inspector } from "./panels/inspector.js";
import { Settings } from "./panels/settings.js";
import { showStatus, showTrouble } from "./panels/status.js";
import { search } from "./search.js";
import { follow } from "./server.js";
import { Viewport } from "./viewport.js";
import { paletteFor } from "./world/colours.js";

const HINTS = {
  orbit: "Drag to orbit · right-drag to pan · click to ask",
  walk: "Drag to look · W A S D to walk · Shift to run · click to ask",
};

/** @type {(canvas: HTMLCanvasElement, gl: WebGL2RenderingContext) => void} */
function start(canvas, gl) {
  const palette = paletteFor("material", []);
  const viewport = new Viewport(canvas, gl, {
    hidden: new Set(),
    stage: null,
    field: null,
    palette,
    ceiling: Infinity,
    selected: null,
    carried: null,
  });
  const { camera, world } = viewport;
  const settings = new Settings(viewport);
  const editor = new Editor();
  const inspector = new Inspector(viewport, editor, (at, id) => settings.reveal(at, id));
  const tools = new Tools(viewport, editor, () => inspector.close());
  const findings = new Findings((finding) => inspector.visit(finding));
  const edits = new EditList(viewport, editor, (id) => inspector.goTo(id));
  const controls = new Controls(viewport, {
    grip: (pixel) => tools.grip(pixel) ?? (inspector.story && carry(viewport, editor, inspector.story, pixel)),
    click(pixel) {
      if (tools.click(pixel)) return;
      const picked = viewport.pick(pixel, true);
      if (picked?.id) tools.chooseLayer(world.layerOf(picked.id)?.id ?? "");
      if (picked?.id || !findings.visitRingAt(pixel)) inspector.point(picked);
    },
    doubleClick: () => (tools.finish(), tools.hint !== null),
  });
  const showGait = choices(
    find("#gaits"),
    [
      [false, "Orbit"],
      [true, "Walk"],
    ],
    (isWalking) => controls.setWalking(isWalking),
  );
  const goHome = () => (camera.flyTo(...home(viewport)), viewport.redraw());
  let isAimed = camera.restore(location.hash.slice(1));

  viewport.steer = (seconds) => controls.advance(seconds);
  viewport.onDrawn = (shown, isAtRest) => {
    findings.showRings(viewport, inspector.marked);
    edits.showMarks();
    tools.sketch.draw();
    showGait(camera.isWalking);
    find("#hint").textContent = tools.hint ?? (camera.isWalking ? HINTS.walk : HINTS.orbit);
    if (!isAtRest) return;
    settings.showHeld(shown);
    if (isAimed) history.replaceState(null, "", `${location.pathname}${settings}#${camera}`);
  };

  /** @type {(edit: { ask: string, degrees?: number }) => void} */
  const editSelected = (edit) => void (inspector.story && editor.make({ ...edit, id: inspector.story.id }));
  /** @type {Record<string, ((event: KeyboardEvent) => void) | undefined>} */
  const shortcuts = {
    "[": () => settings.stepStage(-1),
    "]": () => settings.stepStage(1),
    n: () => findings.step(1),
    p: () => findings.step(-1),
    h: goHome,
    r: ({ shiftKey, repeat }) => repeat || editSelected({ ask: "turn", degrees: (shiftKey ? -1 : 1) * TURN_DEGREES }),
    delete: ({ repeat }) => repeat || editSelected({ ask: "delete" }),
    enter: ({ target }) => target instanceof HTMLButtonElement || tools.finish(),
    backspace: () => tools.dropLastPoint(),
    escape: () => controls.cancelDrag() || (tools.escape(), editor.tell([]), inspector.close()),
  };
  addEventListener("keydown", (event) => {
    const [key, isCommand] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
    if (isCommand && ["z", "y"].includes(key) && event.target !== find("#go-to input")) {
      event.preventDefault();
      editor.make({ ask: key === "y" || event.shiftKey ? "redo" : "undo" });
    } else if (!isTaken(event)) {
      shortcuts[key]?.(event);
    }
  });
  addEventListener("hashchange", () => camera.restore(location.hash.slice(1)) && viewport.replan());
  find("#home").addEventListener("click", goHome);
  find("#go-to").addEventListener("submit", (event) => {
    event.preventDefault();
    const field = /** @type {HTMLInputElement} */ (find("#go-to input"));
    const choose = (/** @type {{ id: string }} */ { id }) => (settings.showLayer(id), tools.chooseLayer(id));
    if (field.value.trim()) editor.during(search(field.value.trim(), viewport, inspector, choose));
    field.blur();
  });

  /** @type {string | undefined} */
  let title;
  follow((news) => {
    showStatus(news);
    // Another project has taken the port.
    if (news && news.title !== (title ??= news.title)) location.replace(location.pathname);
    if (news && !news.isBuilding) editor.refresh();
    if (!news?.build) return;
    world.adopt(news.build.overview);
    if (!isAimed) camera.lookAt(...home(viewport));
    isAimed = true;
    settings.refresh();
    tools.refresh();
    edits.refresh();
    findings.refresh(news.build.summary);
    if (!news.mistakes?.length) inspector.refresh();
  });
}

const canvas = /** @type {HTMLCanvasElement} */ (find("canvas"));
const gl = canvas.getContext("webgl2", { alpha: false, stencil: true, powerPreference: "high-performance" });
if (gl) {
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault();
    showTrouble("The graphics driver dropped this page", "Reload it to go on from the same view.", []);
  });
  canvas.addEventListener("webglcontextrestored", () => location.reload());
  start(canvas, gl);
} else {
  showTrouble("This browser has no WebGL2", "Turn on its graphics acceleration, or use strew render.", []);
}
